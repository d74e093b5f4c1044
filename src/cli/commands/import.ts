import { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { importHermes } from "../../hermes/import.ts";
import { type Main, print } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

export const main: Main = async ({ runtime, locale }, argv) => {
  const args = new Arguments(SYNTAX.import, argv);
  const [source = "", path = ""] = args.operands;
  if (source !== "hermes") throw new Refusal("usage_unknown_command", { word: source, nearest: "hermes" });
  const { tasks, known, leftOut } = importHermes(runtime, path);
  const notes = leftOut.map(({ id, why }) => ({ id, reason: locale.say(why) }));
  if (args.has("json"))
    return void print(JSON.stringify({ imported: tasks, already_imported: known, left_out: notes }, null, 2));

  for (const { from, id, status, title } of tasks) print(`${from} → ${id}  ${status}  ${title}`);
  print(locale.text("import.total", { count: tasks.length, known }));
  if (tasks.some(({ status }) => status === "triage")) print(locale.text("import.drafts"));
  if (notes.length > 0)
    print([locale.text("import.left_out"), ...notes.map(({ id, reason }) => `  ${id}  ${reason}`)].join("\n"));
  return 0;
};
