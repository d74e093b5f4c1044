// Sentences for the planner, each with its situation and what should come of it. All are model-written and model-labelled.
//
// What should come of it is one or more of these, joined by " or ":
//   answer [WORD]   words alone, which hold WORD if one is given
//   ask             a question back
//   work [INPUT]    new work, made from INPUT if one is given
//   revised         the draft has changed
//   /COMMAND [ID]   the command was run, or offered if it may only be offered

/** A sentence that begins with > quotes the card that its situation ends with. */
export const SENTENCES = {
  empty: `
    你好 → answer
    你能做什么 → answer
    这句话翻成英文：周五下午三点开会 → answer Friday
    把「望周知」换个客气点的说法 → answer
    128 加 96 再加 143 是多少 → answer 367
    帮我做一段 30 秒的宣传视频 → answer or ask
    写一篇云雀笔记的产品介绍，八百字左右 → work
    调研一下国内做团队笔记的都有哪几家 → work
    来一张年会海报，红金配色 → work
    Draft a press release for our spring launch → work
    记住以后都用简体 → /remember
    以后所有稿子落款都写云雀团队 → /remember
    每个工作日早上九点给我一份竞品动态 → /every
    以后这个群的稿子都让 @同事 审 → /reviewers
    别再读我们的聊天记录了 → /history
    Please talk to us in English from now on → /lang
    今天用了多少额度了 → /budget
    让 @同事 去订周五的会议室 → /create or /todo`,
  talk: `
    把刚才讨论的整理成纪要和待办 → work chat
    刚才定的组合价是多少 → answer 278
    谁负责补库存来着 → answer 同事
    按上面说的写个通知发给门店 → work chat
    What budget did we agree on? → answer 15`,
  file: `
    总结一下刚才那个文件，做成一页纪要 → work 报价.txt
    按这个写一份给客户的报价函 → work 报价.txt
    里面最便宜的是哪家 → answer 丙
    > 翻成英文，出一份正式的 → work 报价.txt
    > 乙的开通费是多少 → answer 1200`,
  working: `
    写得怎么样了 → answer T1
    对了，要写上价格 → /comment T1 or /revise T1 or /attach T1
    > 语气活泼一点 → /comment T1 or /revise T1
    不用写了 → /cancel T1
    那篇介绍先停一停 → /kanban or /pause
    另外再写一份招聘启事 → work`,
  plan: `
    暂停一下 → /pause
    先别做了，等我消息 → /pause
    这个计划整个不要了 → /cancel P1
    现在到哪一步了 → answer or /show or /board`,
  question: `
    给客户看的 → /answer T1
    > 写给中小企业的老板 → /answer T1
    > 你看着办 → /answer T1
    > 稍等，我问一下老板 → answer
    > 为什么要问这个？ → answer
    帮我写一个周五放假的通知 → work
    这句话翻成英文：辛苦大家了 → answer
    那个介绍不做了 → /cancel T1
    It's for our existing customers → /answer T1`,
  review: `
    > 标题太长了 → /revise T1
    > 第二段能不能短一点 → /revise T1
    > 完全不是我要的，重新写，面向学生 → /reject T1
    > 挺好的，就这样发吧 → /approve T1
    > 里面写的价格是多少 → answer 29
    > 让 @同事 来审吧 → /delegate T1
    > 我晚上再看 → answer
    把刚才那篇的结尾改有力一点 → /revise T1
    可以再帮我写一份招聘启事吗 → work
    有什么在等我审吗 → answer T1 or /mine
    > Make it less formal → /revise T1`,
  reason: `
    价格写错了，应该是 39 → /reject T1
    > 太像广告了 → /reject T1
    帮我写一个周五放假的通知 → work
    > 等我想想 → answer`,
  delivery: `
    再出一个英文版 → work T1
    > 做成 PPT → work T1
    > 每人每月多少钱？ → answer 29
    > 价格改成 39 → /revise T1
    给刚才那篇配一张封面 → work T1
    昨天那篇介绍里写的卖点是什么 → answer
    > 写得真不错 → answer`,
  draft: `
    再加一步配图 → revised
    节奏改成每天9点 → revised
    > 调研那步不要了，直接写 → revised
    > 这个要做多久 → answer
    看着没问题，动手吧 → /start P1
    这个计划先不要了 → /cancel P1
    另外写一个周五放假的通知 → work`,
  assignment: `
    > 好的，已订好 301 → /submit T1
    > 订好了，周五下午三点，302 → /submit T1
    > 我做不了 → /comment T1
    > 我明天下午给 → /comment T1 or answer
    > 要多大的会议室？ → /comment T1 or answer`,
  schedule: `
    日报先停几天 → /every
    那个每天的日报不要了 → /every or /cancel
    现在都有哪些定时任务 → /every or answer S1`,
  time: `
    18:00 → /every
    晚上六点吧 → /every`,
};

export type Setting = keyof typeof SENTENCES;

export const FRONT_DESK_CASES = Object.entries(SENTENCES).flatMap(([setting, table]) =>
  table
    .trim()
    .split(/\s*\n\s*/)
    .map((row) => {
      const [said, expected] = row.split(" → ");
      return { setting: setting as Setting, isQuoting: said.startsWith("> "), text: said.replace(/^> /, ""), expected };
    }),
);
