import { errorText } from "../../base/text/shorten.ts";
import { currentVersion, getVersion } from "../../board/review/versions.ts";
import { attachmentsOf } from "../../board/tasks/attachments.ts";
import { ancestorsOf } from "../../board/tasks/graph.ts";
import { callerOf, type ToolContext } from "../tools/tool.ts";
import { untracedJob } from "./figures.job.ts";
import { queriesBehind } from "./queries.ts";
import { peoplesWords } from "./sources.ts";

const ANALYST = "analyst";
const LISTED = 60;

/** For the reviewer of work on tables: a line for each figure in it that is in no query's result, input or request. */
export async function untracedFigures(context: ToolContext): Promise<string[]> {
  const { board, home, roles, run, task, signal } = context;
  if (!run.isReview) return [];
  // A user's own analyst may do research, with no query to take its figures from.
  const analyst = roles.find(ANALYST)?.tools.includes("query_data") ? ANALYST : undefined;
  const involved = [task, ...ancestorsOf(board, [task.id])];
  const queries = queriesBehind(board, { taskId: task.id, runId: run.id });
  const attachments = involved.flatMap((one) => attachmentsOf(board, one));
  if (queries.length === 0 && !involved.some(({ assignee }) => assignee === analyst)) return [];
  const versions = (run.inputs.own && task.phase !== "author" ? [run.inputs.own] : run.inputs.parents).map((id) =>
    getVersion(board, id),
  );
  // An earlier step that saw no table, such as research, is an input. One that did is checked with the rest.
  const given = involved
    .slice(1)
    .flatMap((one) => (one.assignee === analyst ? [] : (currentVersion(board, one) ?? [])))
    .filter((version) => queriesBehind(board, version).length === 0);
  const saved = queries.map(({ savedAs }) => savedAs);
  const audit = {
    root: home.objects,
    work: {
      summary: versions.map(({ summary, message }) => `${summary}\n${message ?? ""}`).join("\n"),
      files: versions.flatMap(({ files }) => files).filter(({ name }) => !saved.includes(name)),
    },
    inputs: {
      words: involved.flatMap((one) => peoplesWords(board, one)).join("\n"),
      files: [...attachments, ...given.flatMap(({ files }) => files)],
    },
    computed: queries.flatMap(({ figures }) => figures),
  };
  try {
    const lines = await untracedJob(audit, callerOf(context));
    return lines.length > LISTED ? [...lines.slice(0, LISTED), `… and ${lines.length - LISTED} more`] : lines;
  } catch (error) {
    signal.throwIfAborted();
    return [`The figures could not be traced (${errorText(error)}), so check them all.`];
  }
}
