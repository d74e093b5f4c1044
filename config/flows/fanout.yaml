names: [汇总]
description: { zh-CN: 调研 → 设计 ‖ 文案 → 组装, en: research → design ‖ copy → assemble }
tasks:
  - key: research
    assignee: researcher
    title: { zh-CN: "调研：{goal}", en: "Research: {goal}" }
    body:
      zh-CN: 收集设计和文案都要用到的事实和数据，注明来源。
      en: Gather the facts and figures that both the design and the copy will need, with sources.
  - key: design
    assignee: designer
    parents: [research]
    title: { zh-CN: "设计：{goal}", en: "Design: {goal}" }
    body:
      zh-CN: 根据调研做出配图或演示稿。文案由其他人同时进行。
      en: Make the pictures or slides from the research. Someone else is writing the copy.
  - key: copy
    assignee: writer
    parents: [research]
    title: { zh-CN: "文案：{goal}", en: "Copy: {goal}" }
    body:
      zh-CN: 根据调研写出正文。设计由其他人同时进行。
      en: Write the text from the research. Someone else is doing the design.
  - key: assemble
    assignee: coder
    parents: [design, copy]
    title: { zh-CN: "组装：{goal}", en: "Assemble: {goal}" }
    body:
      zh-CN: 把设计和文案组装成目标要求的成品，检查两者是否一致。需要一并交付的现成文件也要列入 artifacts。
      en: Put the design and the copy together into what the goal asks for, and check that they agree. List in artifacts any existing files that should be delivered with it.
