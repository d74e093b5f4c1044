import type { Settings } from "../config/settings.ts";
import { checkContext, checkModel } from "../doctor/services.ts";
import { endpointNamed, labelOf } from "../models/endpoints.ts";
import { PRESETS } from "../models/presets.ts";
import { askAfterFailure } from "./app-step.ts";
import type { Dialogue } from "./dialogue.ts";
import { readDraft } from "./draft.ts";
import type { Values } from "./env-file.ts";
import { isToken } from "./pasted.ts";

type Provider = keyof typeof PRESETS;
type Choice = Provider | "custom" | "keep" | "skip";

/** Scripts pipe in the menu's numbers, so presets after these go at its end and move none. */
const FIRST_PRESETS = 5;

/** `undefined` leaves the model's settings as they are. */
export async function askForModel(dialogue: Dialogue, settings: Settings): Promise<Values | undefined> {
  for (;;) {
    const choice = await askProvider(dialogue, settings);
    if (choice === "keep" || choice === "skip") return undefined;
    const values = choice === "custom" ? await askEndpoint(dialogue) : await askKey(dialogue, settings, choice);
    const config = readDraft(settings, values);
    const endpoint = endpointNamed(config, "");
    if (!endpoint) {
      dialogue.say("setup.bad_model_name");
      continue;
    }
    dialogue.say("setup.trying_model", { model: labelOf(endpoint) });
    const finding = await dialogue.wait(checkModel(endpoint, config));
    for (const { message, fix } of [finding, ...checkContext(endpoint)]) dialogue.report([message, fix], endpoint.key);
    const next = finding.status === "ok" ? "save" : await askAfterFailure(dialogue);
    if (next !== "retry") return next === "save" ? values : undefined;
  }
}

function askProvider(dialogue: Dialogue, settings: Settings): Promise<Choice> {
  const { locale } = dialogue;
  const present = endpointNamed(readDraft(settings), "");
  const option = (name: Provider | "custom"): [Choice, string] => [name, locale.text(`setup.provider_${name}`)];
  const presets = (Object.keys(PRESETS) as Provider[]).map(option);
  const options = [...presets.slice(0, FIRST_PRESETS), option("custom")];
  if (present?.name) options.unshift(["keep", locale.text("setup.keep", { what: labelOf(present) })]);
  else options.push(["skip", locale.text("setup.model_skip")]);
  return dialogue.choose("setup.model_title", [...options, ...presets.slice(FIRST_PRESETS)]);
}

async function askKey(dialogue: Dialogue, settings: Settings, provider: Provider): Promise<Values> {
  const key = await dialogue.ask({
    key: "setup.model_key",
    isSecret: true,
    accepts: isToken,
    otherwise: "setup.bad_secret",
  });
  const values = { [PRESETS[provider].variable]: key };
  // Naming the provider puts it ahead of any other key or endpoint, which can then stay.
  const isPicked = endpointNamed(readDraft(settings, values), "")?.provider === provider;
  return isPicked ? values : { ...values, LARKCREW_MODEL: provider };
}

async function askEndpoint(dialogue: Dialogue): Promise<Values> {
  return {
    LARKCREW_MODEL_URL: await dialogue.ask({
      key: "setup.model_url",
      accepts: (url) => /^https?:\/\//i.test(url) && URL.canParse(url) && isToken(url),
      otherwise: "setup.bad_url",
    }),
    LARKCREW_MODEL: await dialogue.ask({
      key: "setup.model_name",
      accepts: isToken,
      otherwise: "setup.bad_model_name",
    }),
    LARKCREW_MODEL_KEY: await dialogue.ask({
      key: "setup.model_key_optional",
      isSecret: true,
      accepts: (key) => key === "" || isToken(key),
      otherwise: "setup.bad_secret",
    }),
  };
}
