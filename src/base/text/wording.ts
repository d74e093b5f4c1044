import type brand from "../../../config/locales/brand/zh-CN.json";
import type data from "../../../config/locales/data/zh-CN.json";
import type documents from "../../../config/locales/documents/zh-CN.json";
import type mcp from "../../../config/locales/mcp/zh-CN.json";
import type memory from "../../../config/locales/memory/zh-CN.json";
import type remote from "../../../config/locales/remote/zh-CN.json";
import type review from "../../../config/locales/review/zh-CN.json";
import type runners from "../../../config/locales/runners/zh-CN.json";
import type setup from "../../../config/locales/setup/zh-CN.json";
import type teaching from "../../../config/locales/teaching/zh-CN.json";
import type time from "../../../config/locales/time/zh-CN.json";
import type todos from "../../../config/locales/todos/zh-CN.json";
import type upkeep from "../../../config/locales/upkeep/zh-CN.json";
import type web from "../../../config/locales/web/zh-CN.json";
import type webBoard from "../../../config/locales/web-board/zh-CN.json";
import type webTask from "../../../config/locales/web-task/zh-CN.json";
import type main from "../../../config/locales/zh-CN.json";

/** The folders of `config/locales` whose keys join those of the main file. */
export const WORDING_PARTS = [
  "setup",
  "data",
  "documents",
  "review",
  "memory",
  "brand",
  "teaching",
  "runners",
  "mcp",
  "remote",
  "web",
  "web-board",
  "web-task",
  "time",
  "todos",
  "upkeep",
] as const;

export type MessageKey =
  | keyof typeof main
  | keyof typeof time
  | keyof typeof todos
  | keyof typeof upkeep
  | keyof typeof web
  | keyof typeof webBoard
  | keyof typeof webTask
  | keyof typeof remote
  | keyof typeof runners
  | keyof typeof mcp
  | keyof typeof setup
  | (keyof typeof data | keyof typeof documents)
  | keyof typeof review
  | keyof typeof brand
  | keyof typeof teaching
  | keyof typeof memory;
