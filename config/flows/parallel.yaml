names: [并联]
description: { zh-CN: 调研、设计、文案同时进行, en: "research, design and copy at once" }
tasks:
  - key: research
    assignee: researcher
    title: { zh-CN: "调研：{goal}", en: "Research: {goal}" }
    body:
      zh-CN: 围绕目标收集背景、数据和同类做法，注明来源。设计和文案由其他人同时进行。
      en: Gather the background, figures and comparable work for the goal, with sources. Others are doing the design and the copy.
  - key: design
    assignee: designer
    title: { zh-CN: "设计：{goal}", en: "Design: {goal}" }
    body:
      zh-CN: 为目标做出配图或演示稿。调研和文案由其他人同时进行。
      en: Make the pictures or slides that the goal needs. Others are doing the research and the copy.
  - key: copy
    assignee: writer
    title: { zh-CN: "文案：{goal}", en: "Copy: {goal}" }
    body:
      zh-CN: 为目标写出可以直接使用的文案。调研和设计由其他人同时进行。
      en: Write copy for the goal that can be used as it is. Others are doing the research and the design.
