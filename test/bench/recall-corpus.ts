import type { Board } from "../../src/board/board.ts";
import { createTask } from "../../src/board/tasks/create.ts";
import type { Task } from "../../src/board/tasks/tasks.ts";
import { saveRecord } from "../../src/memory/records.ts";
import { CHAT, IN_CHAT, REQUESTER } from "../board/open-board.ts";
import { randomFrom } from "../support/random.ts";

// Distractors come from a small office vocabulary, so that every word in them is common: the hard case for an index.

const WORDS =
  `产品 用户 市场 数据 客户 销售 运营 品牌 活动 渠道 价格 功能 服务 技术 团队 项目 行业 竞品 增长 成本 质量 流程
  系统 平台 会员 门店 广告 视频 社群 订单 物流 财务 合同 培训 招聘 安全 测试 版本 接口 官网 海外 季度 年度 新品 直播 电商 库存
  预算 风险 体验 转化 留存 推广 售后 采购 研发 政策 效果 指标 案例 API SaaS pricing roadmap email app`.split(/\s+/);
const FORMS = "报告 方案 分析 文案 周报 总结 海报 清单 调研 计划 介绍 通知 脚本 手册 复盘".split(" ");
const REASONS = ["没有注明来源", "太长了，不要超过一页", "语气太正式", "缺少具体的数字", "结论要放在最前面"];
/** Far from the ids of real tasks and requests. */
const FIRST_ID = 1_000_000;

export function writerOf(random: () => number) {
  // Squared, so that the first words are in most records.
  const pick = (items: string[]): string => items[Math.floor(random() ** 2 * items.length)] as string;
  const word = (): string => pick(WORDS);
  return {
    word,
    title: () => `${word()}${word()}${pick(FORMS)}`,
    sentence: () => `根据${word()}的${word()}和${word()}，说明${word()}对${word()}的影响。`,
    reason: () => `${word()}部分${pick(REASONS)}`,
  };
}

/** Adds records to the one chat, by the function that the follower uses. Each returns its task's id. */
export function filerOf(board: Board) {
  const random = randomFrom(1);
  const write = writerOf(random);
  let count = 0;
  return (title = write.title()): number => {
    const id = FIRST_ID + count++;
    const isRejectedByPerson = random() < 0.2;
    saveRecord(board, {
      chatId: CHAT,
      taskId: id,
      requestId: id,
      title,
      topic: write.sentence() + write.sentence(),
      status: "done",
      tried: [write.sentence()],
      failed: [],
      worked: write.sentence(),
      rejections: isRejectedByPerson ? [write.reason()] : [],
      isRejectedByPerson,
      createdAt: count,
    });
    return id;
  };
}

export function openTask(board: Board): Task {
  return createTask(board, REQUESTER, { title: "task", assignee: "writer" }, IN_CHAT);
}
