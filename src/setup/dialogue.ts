import { createInterface, type Interface } from "node:readline";
import { Writable } from "node:stream";
import type { Locale, MessageKey, Params, Phrase } from "../base/text/locale.ts";
import { forTerminal } from "../base/text/table.ts";
import { cleanPasted } from "./pasted.ts";

/** Ctrl-C, or no more answers. */
export class Stopped extends Error {}

export interface Question {
  key: MessageKey;
  isSecret?: boolean;
  accepts: (value: string) => boolean;
  /** Said after an answer that is not accepted. The answer is never repeated: it may be a misplaced secret. */
  otherwise: MessageKey;
}

/** Questions on a terminal, or answered from a pipe, one to a line. */
export class Dialogue {
  readonly locale: Locale;
  readonly isTerminal: boolean = process.stdin.isTTY === true;
  readonly #interrupt = new AbortController();
  readonly #redact: (text: string) => string;
  readonly #reader: Interface;
  readonly #lines: string[] = [];
  #isEchoing = false;
  #isClosed = false;
  #wake: () => void = () => {};

  constructor(locale: Locale, redact: (text: string) => string) {
    this.locale = locale;
    this.#redact = redact;
    // Typing shows only while an open question waits, so a secret pasted ahead of its question stays hidden too.
    const output = new Writable({
      write: (chunk, _encoding, done) => {
        if (this.#isEchoing) process.stdout.write(chunk);
        done();
      },
    });
    this.#reader = createInterface({ input: process.stdin, output, terminal: this.isTerminal, historySize: 0 });
    this.#reader.on("line", (line) => {
      this.#isEchoing = false;
      this.#lines.push(line);
      this.#wake();
    });
    this.#reader.on("close", () => {
      this.#isClosed = true;
      this.#wake();
    });
    const interrupt = (): void => {
      this.#interrupt.abort(new Stopped());
      this.#wake();
    };
    this.#reader.on("SIGINT", interrupt);
    process.on("SIGINT", interrupt);
  }

  get signal(): AbortSignal {
    return this.#interrupt.signal;
  }

  print(text: string): void {
    process.stdout.write(`${forTerminal(text)}\n`);
  }

  say(key: MessageKey, params?: Params): void {
    this.print(this.locale.text(key, params));
  }

  /** For what a service answered, which may quote the secret that it was sent. */
  report(phrases: (Phrase | undefined)[], secret: string): void {
    for (const text of phrases.flatMap((phrase) => (phrase ? this.locale.say(phrase) : [])))
      this.print(this.#redact(secret ? text.replaceAll(secret, "[redacted]") : text));
  }

  async ask({ key, isSecret = false, accepts, otherwise }: Question): Promise<string> {
    for (;;) {
      const value = cleanPasted(await this.#read(this.locale.text(key), isSecret));
      if (accepts(value)) return value;
      this.say(otherwise);
    }
  }

  /** Takes an option's number or its name. An empty line takes the first. */
  async choose<Name extends string>(title: MessageKey, options: [name: Name, label: string][]): Promise<Name> {
    this.print(`\n${this.locale.text(title)}`);
    for (const [at, [, label]] of options.entries()) this.print(`  ${at + 1}. ${label}`);
    const find = (typed: string): Name | undefined =>
      options.find(([name], at) => name === typed.toLowerCase() || at + 1 === Number(typed || 1))?.[0];
    const accepts = (typed: string): boolean => find(typed) !== undefined;
    return find(await this.ask({ key: "setup.choose", accepts, otherwise: "setup.bad_choice" })) as Name;
  }

  /** Waits for slow work, but not past Ctrl-C. */
  wait<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.signal.aborted) reject(this.signal.reason);
      this.signal.addEventListener("abort", () => reject(this.signal.reason));
      work.then(resolve, reject);
    });
  }

  /** Runs work that Ctrl-C aborts, and on a terminal Enter too. A pipe's next line is the next answer. */
  async untilEnter<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const enter = new AbortController();
    this.#wake = () => {
      if (this.isTerminal && this.#lines.shift() !== undefined) enter.abort();
    };
    try {
      return await work(AbortSignal.any([this.signal, enter.signal]));
    } finally {
      this.#wake = () => {};
    }
  }

  close(): void {
    this.#reader.close();
  }

  async #read(prompt: string, isSecret: boolean): Promise<string> {
    const isShown = this.isTerminal && !isSecret && !this.#isClosed && this.#lines.length === 0 && !this.#reader.line;
    this.#isEchoing = isShown;
    if (isShown) {
      this.#reader.setPrompt(prompt);
      this.#reader.prompt();
    } else process.stdout.write(prompt);
    while (this.#lines.length === 0 && !this.#isClosed && !this.signal.aborted) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    const line = this.signal.aborted ? undefined : this.#lines.shift();
    if (!isShown || line === undefined) this.print("");
    if (line === undefined) throw new Stopped();
    return line;
  }
}
