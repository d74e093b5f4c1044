names: [数据周报]
description: { zh-CN: 最新的表格 → 工作簿和一页周报, en: the newest sheet → a workbook and a one-page report }
goal: { zh-CN: 本周数据周报, en: This week's figures }
inputs: [sheet] # the chat's newest spreadsheet, unless the request brings one
tasks:
  - key: figures
    assignee: analyst
    title: { zh-CN: "算数：{goal}", en: "Figures: {goal}" }
    body:
      zh-CN: 从表格里算出最近一个完整周的主要指标，与前一周对比，并按最有用的一两个维度拆开。表里没有日期，就把整张表当作本期。交一个工作簿（汇总表放最前）和一张图；小结里写明用的是哪个文件、哪段日期。周报由下一步来写。
      en: From the sheet, compute the main measures of the latest whole week, compare them with the week before, and break them down in the one or two most useful ways. If the sheet has no dates, it is all one period. Hand in a workbook, with the summary sheet first, and one chart. Name the file and the dates in your summary. The next step writes the report.
  - key: report
    assignee: analyst
    parents: [figures]
    carry: true # the workbook is reviewed and delivered together with the report
    title: { zh-CN: "周报：{goal}", en: "Report: {goal}" }
    body:
      zh-CN: 根据工作簿写一页纸的 Word 周报：先说结论，再列三到五个关键数字及环比，配上那张图，然后是需要留意的变化，最后一行写数据来源和口径。
      en: From the workbook, write a one-page Word report. Open with the conclusion, then three to five figures with their change on the week, the chart, and what needs watching. End with a line on the source and how it was counted.
    acceptance:
      zh-CN: 工作簿和 Word 周报都在；周报不超过一页，每个数字都与工作簿一致；对比的两段时间等长；写明了来源文件和日期范围。
      en: The workbook and the Word report are both there. The report fits one page, and each figure matches the workbook. The periods compared are of equal length. The source file and the dates are named.
