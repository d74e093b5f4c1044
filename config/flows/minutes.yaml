names: [纪要, 会议纪要]
description: { zh-CN: 最近的讨论 → 纪要和待办, en: the recent talk → minutes and to-dos }
goal: { zh-CN: 刚才的讨论, en: The recent discussion }
inputs: [chat]
tasks:
  - key: minutes
    assignee: writer
    title: { zh-CN: "纪要：{goal}", en: "Minutes: {goal}" }
    body: # once the minutes are approved, the table under this heading is offered as to-dos
      zh-CN: 把这段讨论整理成一页纪要，用 make_docx 做成 Word，分「结论」「待办」「未决」三节，闲聊不写，改过的数字只写最后定下的。「待办」是一张表，三列：负责人、事项、截止。负责人写记录里的名字，说“我”的就是发言人；截止按发言当天推算，写成 2027-01-05 或 2027-01-05 15:00，没说就留空。
      en: Turn the discussion into one page of minutes, made into a Word file with make_docx, under Decisions, Action items and Open questions. Leave out small talk, and give only the final value of a figure that changed. Action items is a table of Owner, Task and Due. Name owners as the talk does; "I" is the speaker. Count dates from the day they were said, write them as 2027-01-05 or 2027-01-05 15:00, and leave Due empty where none was given.
    acceptance:
      zh-CN: 有 Word 文件；每条结论和待办都能在记录里找到依据；有人认领的事一件不漏，负责人和日期与记录一致；没定下的事不写成结论。
      en: There is a Word file. Every decision and action item can be found in the talk. Nothing that someone took on is missing, and owners and dates match the talk. Nothing undecided is given as a decision.
