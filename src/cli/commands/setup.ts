import { join } from "node:path";
import { Arguments } from "../../base/arguments.ts";
import { redactor } from "../../base/log.ts";
import type { Settings } from "../../config/settings.ts";
import { credentialsOf, openRuntime, secretsOf } from "../../runtime.ts";
import { askForApp } from "../../setup/app-step.ts";
import { Dialogue, Stopped } from "../../setup/dialogue.ts";
import { readDraft } from "../../setup/draft.ts";
import { overridesOf, saveVariables, type Values } from "../../setup/env-file.ts";
import { askForModel } from "../../setup/model-step.ts";
import { nextSteps } from "../../setup/next-steps.ts";
import { SYNTAX } from "../syntax.ts";

const EXIT_UNFINISHED = 1;
const EXIT_INTERRUPTED = 130;

export async function main(settings: Settings, argv: string[]): Promise<number> {
  const draft = readDraft(settings);
  new Arguments(SYNTAX.setup, argv);
  const path = join(settings.home.root, ".env");
  const dialogue = new Dialogue(settings.locales.get(), redactor(secretsOf(draft)));
  // Each step is saved as it ends: an app made by QR code must outlive a Ctrl-C at the next question.
  const save = (values: Values | undefined): void => {
    if (!values) return;
    saveVariables(path, values);
    Object.assign(settings.env, values);
    dialogue.say("setup.saved", { names: Object.keys(values), path });
    for (const { key, params } of overridesOf(values, process.env, process.cwd())) dialogue.say(key, params);
  };
  try {
    dialogue.say("setup.welcome", { path });
    const app = await askForApp(dialogue, credentialsOf(draft));
    save(app?.values);
    save(await askForModel(dialogue, settings));
    const runtime = await openRuntime(settings);
    const steps = nextSteps(runtime, dialogue.locale, app?.isScanned ?? false);
    dialogue.print(`\n${await dialogue.wait(steps.finally(() => runtime.board.store.close()))}`);
    return 0;
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    dialogue.say("setup.stopped");
    return dialogue.signal.aborted ? EXIT_INTERRUPTED : EXIT_UNFINISHED;
  } finally {
    dialogue.close();
  }
}
