import { listTasks } from "../board/listing.ts";
import { STATUSES } from "../board/tasks.ts";
import { taskDetails, taskTable } from "./describe.ts";
import { showJson, taskJson } from "./json.ts";
import { taskCalled, type Verb } from "./verb.ts";

export const readVerbs: Verb[] = [
  {
    name: "list",
    aliases: ["ls"],
    flags: { status: "STATUS", assignee: "ROLE", chat: "ID", archived: "", json: "" },
    run(context, args) {
      const assignee = args.text("assignee");
      const tasks = listTasks(context.board, {
        status: args.choice("status", STATUSES),
        assignee: assignee && (context.roles.find(assignee)?.id ?? assignee),
        chatId: args.text("chat"),
        includeArchived: args.has("archived"),
      });
      if (args.has("json")) return { text: "", json: tasks.map((task) => taskJson(context.board, task)) };
      return { text: taskTable(context, tasks) };
    },
  },
  {
    name: "show",
    operands: "ID",
    flags: { json: "" },
    run(context, args) {
      const task = taskCalled(context, args.operands[0]);
      return { text: taskDetails(context, task), json: showJson(context.board, task) };
    },
  },
];
