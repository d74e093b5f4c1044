import type { MessageKey, Params, Phrase } from "../base/text/locale.ts";
import { errorText } from "../base/text/shorten.ts";

type Suffix<Key, Prefix extends string> = Key extends `${Prefix}${infer Rest}` ? Rest : never;
type Said = Suffix<MessageKey, "found.">;
type Remedy = Suffix<MessageKey, "remedy.">;
export type CheckName = Suffix<MessageKey, "check.">;

export interface Finding {
  check: CheckName;
  /** A note is about something optional, or something that could not be told. */
  status: "ok" | "note" | "fail";
  message: Phrase;
  fix?: Phrase;
}

export function ok(check: CheckName, said: Said, params?: Params): Finding {
  return { check, status: "ok", message: { key: `found.${said}`, params } };
}

export function note(check: CheckName, said: Said, remedy: Remedy, params?: Params): Finding {
  return { ...ok(check, said, params), status: "note", fix: { key: `remedy.${remedy}`, params } };
}

export function fail(check: CheckName, said: Said, remedy: Remedy, params?: Params): Finding {
  return { ...note(check, said, remedy, params), status: "fail" };
}

/** A check that throws is a failure of its own, and the others go on. */
export async function guarded(
  check: CheckName,
  remedy: Remedy,
  run: () => Finding | Finding[] | Promise<Finding | Finding[]>,
): Promise<Finding[]> {
  try {
    return [await run()].flat();
  } catch (error) {
    return [fail(check, "error", remedy, { error: errorText(error) })];
  }
}
