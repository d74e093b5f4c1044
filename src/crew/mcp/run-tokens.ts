import { randomBytes } from "node:crypto";
import { sha256 } from "../../store/files.ts";

/** Lets something outside this process act for one run. A token lives in memory only, so none outlives its run. */
export class RunTokens<Subject> {
  readonly #subjects = new Map<string, Subject>();

  /** Call `revoke` when the run ends. */
  issue(subject: Subject): { token: string; revoke: () => void } {
    const token = randomBytes(32).toString("base64url");
    this.#subjects.set(sha256(token), subject);
    return { token, revoke: () => void this.#subjects.delete(sha256(token)) };
  }

  /** By an `Authorization` header. Looking up the hash tells nothing through timing. */
  find(authorization: string | undefined): Subject | undefined {
    return this.#subjects.get(sha256(/^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? ""));
  }
}
