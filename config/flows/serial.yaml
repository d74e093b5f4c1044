names: [串联]
description: { zh-CN: 初稿 → 审稿 → 定稿, en: write → review → revise }
tasks:
  - key: write
    assignee: writer
    title: { zh-CN: "初稿：{goal}", en: "Draft: {goal}" }
    body:
      zh-CN: 按计划的目标写出完整的初稿。
      en: Write a complete first draft for the plan's goal.
  - key: review
    assignee: reviewer
    parents: [write]
    title: { zh-CN: "审稿：{goal}", en: "Review: {goal}" }
    body:
      zh-CN: 对照目标审读初稿，小毛病直接改掉，并在意见里写明定稿时还应改进什么。
      en: Check the draft against the goal, mend small faults, and say in your opinion what the final version should still improve.
  - key: revise
    assignee: writer
    parents: [review]
    title: { zh-CN: "定稿：{goal}", en: "Revise: {goal}" }
    body:
      zh-CN: 按审稿意见修改现有稿件，保留审稿人的改动，交出定稿。
      en: Revise the existing draft as the reviewer advises, keep the reviewer's edits, and hand in the final version.
