import type { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { fileSize } from "../../base/text/shorten.ts";
import { table } from "../../base/text/table.ts";
import { taskRef } from "../../board/ids.ts";
import { listTasks, oldestReady, SORTS, tally } from "../../board/reports/listing.ts";
import { inputsOf, type Run, roleNeeded, runsOf } from "../../board/runs/runs.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import { STATUSES, type Task } from "../../board/tasks/tasks.ts";
import { brief } from "../../crew/brief/brief.ts";
import { loadGuidance } from "../../crew/skills.ts";
import { layOut } from "../../crew/workspace/layout.ts";
import { runTable, stateText, taskDetails, taskTable } from "../describe.ts";
import { attachmentJson, runJson, runStatus, seconds, showJson, taskJson } from "../json.ts";
import { runLog } from "../run-log.ts";
import { taskCalled, tasksCalled, type Verb, type VerbContext } from "../verb.ts";
import { budget, spendReport } from "./budget.ts";

const ROWS_IN_CHAT = 30;
const RUN_FLAGS = { "state-type": "status|outcome", "state-name": "NAME", json: "" };

const list: Verb = {
  name: "list",
  aliases: ["ls"],
  flags: {
    status: "STATUS",
    assignee: "WHO",
    mine: "",
    archived: "",
    sort: "ORDER",
    limit: "N",
    chat: "ID",
    tenant: "NAME",
    session: "ID",
    "workflow-template-id": "FLOW",
    "step-key": "KEY",
    json: "",
  },
  chatFlags: ["status", "assignee", "mine", "archived", "sort"],
  run(context, args) {
    const { board, roles, actor, chat } = context;
    const assignee = args.has("mine") ? `${chat ? "@" : ""}${actor.id}` : args.text("assignee");
    const tasks = listTasks(board, {
      status:
        STATUSES.find((status) => context.locale.text(`status.${status}`) === args.text("status")) ??
        args.choice("status", STATUSES),
      assignee: assignee && (roles.find(assignee)?.id ?? assignee),
      chatId: chat?.id ?? args.text("chat"),
      tenant: args.text("tenant"),
      sessionId: args.text("session"),
      flow: args.text("workflow-template-id"),
      key: args.text("step-key"),
      includeArchived: args.has("archived"),
      sort: args.choice("sort", SORTS) ?? (chat && "id-desc"),
      limit: chat ? ROWS_IN_CHAT + 1 : args.integer("limit", 1),
    });
    if (args.has("json")) return { text: "", json: tasks.map((task) => taskJson(context, task)) };
    const isCut = chat && tasks.length > ROWS_IN_CHAT;
    return { text: isCut ? `${taskTable(context, tasks.slice(0, ROWS_IN_CHAT))}\n…` : taskTable(context, tasks) };
  },
};

const show: Verb = {
  name: "show",
  operands: "ID",
  flags: RUN_FLAGS,
  chatFlags: [],
  run(context, args) {
    const { ref, tasks } = tasksCalled(context, args.operands[0]);
    const [task] = tasks;
    if (ref !== taskRef(task.id))
      return { text: taskTable(context, tasks), json: { id: ref, tasks: tasks.map((one) => taskJson(context, one)) } };
    const runs = runsChosen(context, task, args);
    return { text: taskDetails(context, task, runs), json: showJson(context, task, runs) };
  },
};

const runs: Verb = {
  name: "runs",
  operands: "ID",
  flags: RUN_FLAGS,
  chatFlags: [],
  run(context, args) {
    const task = taskCalled(context, args.operands[0]);
    const chosen = runsChosen(context, task, args);
    return {
      text: runTable(context, chosen) || context.locale.text("kanban.no_runs"),
      json: chosen.map((run) => runJson(context.board, task, run)),
    };
  },
};

const attachments: Verb = {
  name: "attachments",
  operands: "ID",
  flags: { json: "" },
  chatFlags: [],
  run(context, args) {
    const files = attachmentsOf(context.board, taskCalled(context, args.operands[0]));
    const text =
      table(files.map(({ name, size }) => [name, fileSize(size)])) || context.locale.text("kanban.no_attachments");
    return { text, json: files.map((file) => attachmentJson(context, file)) };
  },
};

const log: Verb = {
  name: "log",
  operands: "ID",
  flags: { tail: "BYTES" },
  run(context, args) {
    const whole = Buffer.from(runLog(context, taskCalled(context, args.operands[0])));
    const tail = whole.subarray(-(args.integer("tail", 1) ?? 0)).toString();
    return { text: tail.replace(/^\ufffd+/, "") || context.locale.text("kanban.no_runs") };
  },
};

const showBrief: Verb = {
  name: "context",
  operands: "ID",
  run(context, args) {
    const { board, home } = context;
    const task = taskCalled(context, args.operands[0]);
    const role = roleNeeded(task);
    const run = {
      id: task.runId ?? Number.POSITIVE_INFINITY,
      role,
      isReview: role === "reviewer",
      inputs: inputsOf(board, task),
    };
    const guidance = loadGuidance(home.workspace, task.options.site?.path);
    return { text: brief(context, { task, run, laid: layOut(board, task, run.inputs), guidance }) };
  },
};

const stats: Verb = {
  name: "stats",
  flags: { json: "" },
  chatFlags: [],
  run(context) {
    const { board, chat, locale } = context;
    const spend = spendReport(context, chat?.id);
    const rows = tally(board, chat?.id);
    const byStatus: Record<string, number> = {};
    const byAssignee = new Map<string, Record<string, number>>();
    for (const { assignee, status, count } of rows) {
      byStatus[status] = (byStatus[status] ?? 0) + count;
      if (assignee !== null) byAssignee.set(assignee, { ...byAssignee.get(assignee), [status]: count });
    }
    // The oldest ready task appears only in `--json`, which a chat cannot ask for.
    const oldest = chat ? undefined : oldestReady(board);
    const counts = (of: Record<string, number>): string =>
      Object.entries(of)
        .map(([status, count]) => `${stateText(context, status)} ${count}`)
        .join(", ");
    const lines = [
      [locale.text("kanban.total"), counts(byStatus) || "0"],
      ...[...byAssignee].map(([name, own]) => [name, counts(own)]),
    ];
    const json = {
      by_status: byStatus,
      by_assignee: Object.fromEntries(byAssignee),
      oldest_ready_age_seconds: oldest === undefined ? null : seconds(board.now() - oldest),
      now: seconds(board.now()),
      spend: spend.json,
    };
    return { text: [table(lines), spend.text].filter(Boolean).join("\n\n"), json };
  },
};

export const readingVerbs: Verb[] = [list, show, runs, attachments, log, showBrief, stats, budget];

function runsChosen({ board }: VerbContext, task: Task, args: Arguments): Run[] {
  const [type, name] = [args.choice("state-type", ["status", "outcome"]), args.text("state-name")];
  if ((type === undefined) !== (name === undefined))
    throw new Refusal("usage_flag_required", { flag: type ? "--state-name" : "--state-type" });
  return runsOf(board, task.id).filter((run) => !type || (type === "status" ? runStatus(run) : run.outcome) === name);
}
