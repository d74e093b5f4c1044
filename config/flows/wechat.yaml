# To make this flow your own, copy it to flows/ in the home. Under the same name it replaces this one.
names: [公众号, 推文]
description: { zh-CN: 公众号文章：撰稿 → 封面, en: "a WeChat article: write → cover" }
tasks:
  - key: write
    assignee: writer
    skills: [wechat-article] # the craft is in the skill, so a house style needs no change here
    title: { zh-CN: "撰稿：{goal}", en: "Article: {goal}" }
    body:
      zh-CN: 就计划的目标写一篇可以直接发布的公众号文章，附备选标题和摘要。封面由下一步来做。
      en: Write a WeChat Official Account article on the plan's goal, ready to publish, with title options and a summary. The next step makes the covers.
    acceptance:
      zh-CN: 有 5 个备选标题和一段不超过 120 字的摘要；正文有 HTML、Word 两份，内容一致。
      en: Five title options and a summary of at most 120 characters; the article as HTML and Word, both alike.
  - key: cover
    assignee: designer
    parents: [write]
    carry: true # the article is reviewed and delivered together with the covers
    skills: [wechat-cover]
    title: { zh-CN: "封面：{goal}", en: "Covers: {goal}" }
    body:
      zh-CN: 读完文章，为它做一张头条封面和一张方形封面。文章会和封面一起审核、一起交付。
      en: Read the article, then make a wide cover and a square one for it. The article is reviewed and delivered with them.
    acceptance: # the reviewer agent reads this step's criteria, so they cover the whole delivery
      zh-CN: |
        - 标题与摘要：5 个备选标题，都不超过 32 字，说的都是正文里有的事；摘要不超过 120 字。
        - 正文：HTML、Word 两份齐全；数字和引语有出处；没有“最”“第一”一类广告用语，不诱导分享。
        - 封面：900×383 和 900×900 各一张，字没有被裁切，缩小后仍看得清，和文章说的是一回事。
        - 文章需要重写时，退回撰稿的那个任务。
      en: |
        - Titles and summary: five options of at most 32 characters, promising only what the article holds; a summary of at most 120.
        - Article: HTML and Word are both there; figures and quotations have sources; no advertising superlatives, no rewards for sharing.
        - Covers: one of 900×383 and one of 900×900, with no text cut off, legible when small, and true to the article.
        - If the article needs rewriting, send back the task that wrote it.
