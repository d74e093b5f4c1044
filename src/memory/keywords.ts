import { isUnspaced, runsIn, termsIn, termsOfRun } from "./terms.ts";

/** Words that any request may have. A young chat has too few records to show that they are common. */
const FILLER = new Set(
  `的 地 得 了 着 过 吗 呢 吧 啊 呀 请 帮 给 把 被 让 对 向 从 在 于 为 和 与 及 或 跟 是 有 要 想 能 会 都 也 还 再 就 很 各 每
  我 你 他 她 它 这 那 一 个 份 篇 些 下 张 条 封 写 做 出 弄 搞 用 来 去 到 看 查
  我们 你们 咱们 我的 我想 我要 大家 帮我 帮忙 给我 麻烦 谢谢 一下 一个 一份 一篇 一些 一张 一条 一封 一版 一套 几个 这个 那个 这次
  这些 看看 关于 有关 相关 根据 针对 以及 并且 然后 如果 因为 所以 但是 可以 需要 应该 希望 要求 进行 完成 如何 怎么 怎样 什么
  哪些 是否 不要 没有 撰写 起草 编写 制作 生成 准备 整理 输出 提供 内容 任务 工作 情况 今天 明天 最近 现在 目前 尽快
  a an the of to in on at by for from with about into as and or but if so than then that this these those it its is are
  was were be been do does did have has had not no can could should would will i me my we us our you your they their s
  what which how why when who some any all each up out please help need want write draft make create prepare produce
  put together give get task new`.split(/\s+/),
);

/** These name a form of work and no subject: two analyses need have nothing in common. */
const FORMS = new Set(
  termsIn(
    "分析 调研 研究 报告 方案 计划 总结 介绍 文案 文章 文档 材料 设计 问题 report analysis research plan summary article",
  ),
);

let segmenter: Intl.Segmenter | undefined;

export interface Keyword {
  term: string;
  /** Not known to be a word, or part of one. */
  isGuess: boolean;
}

/** The terms that say what a text is about, each once. */
export function keywordsIn(text: string): Keyword[] {
  const keywords = runsIn(text).flatMap((run) => {
    if (isUnspaced(run)) return chineseKeywords(run);
    return FILLER.has(run) || /^(?:.|\d\d)$/.test(run) ? [] : keywordsOf(run, false);
  });
  return [...new Map(keywords.map((keyword) => [keyword.term, keyword])).values()];
}

/**
 * Leaves out pairs that straddle two words. The dictionary cuts a word that it does not know (宕机) into single
 * characters, so those stay joined to their neighbours.
 */
function chineseKeywords(run: string): Keyword[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  const words = Array.from(segmenter.segment(run), ({ segment }) => (FILLER.has(segment) ? [] : [...segment]));
  return words.flatMap((word, index) => {
    const before = words[index - 1] ?? [];
    const isJoined = before.length > 0 && word.length > 0 && (before.length === 1 || word.length === 1);
    return [
      ...(isJoined ? keywordsOf(`${before.at(-1)}${word[0]}`, true) : []),
      ...(word.length > 1 ? keywordsOf(word.join(""), false) : []),
    ];
  });
}

export function isForm(term: string): boolean {
  return FORMS.has(term);
}

function keywordsOf(run: string, isGuess: boolean): Keyword[] {
  return termsOfRun(run).map((term) => ({ term, isGuess }));
}
