import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { type Delivery, deliveriesToArchive, recordArchive } from "../board/deliveries.ts";
import { getRound, type Round, type RoundFile, roundHeading } from "../board/rounds.ts";
import { freeName, safeName } from "../store/file-names.ts";
import { sha256, writeDurably } from "../store/files.ts";
import { oneLine } from "../text/shorten.ts";
import { formatDate } from "../text/time.ts";
import type { CrewParts } from "./attempt.ts";
import { Folder } from "./folder.ts";

/** Copies each delivery's files under `workspace/files/`, never over another file. */
export class Archivist {
  readonly #parts: CrewParts;
  readonly #folder: Folder;
  readonly #failed = new Set<number>();

  constructor(parts: CrewParts) {
    this.#parts = parts;
    this.#folder = new Folder(parts.home.files);
  }

  /** Safe to repeat after a crash: a copy that is already there is recognised by its hash. */
  archive(): void {
    const { board, log } = this.#parts;
    for (const delivery of deliveriesToArchive(board).filter(({ id }) => !this.#failed.has(id))) {
      try {
        const round = getRound(board, delivery.id);
        recordArchive(
          board,
          delivery.id,
          this.#filesOf(round).map((file) => this.#copy(file, this.#placeFor(round, delivery, file))),
        );
      } catch (error) {
        this.#failed.add(delivery.id);
        log.error({ err: error, delivery: delivery.id }, "could not archive a delivery; the next sweep tries again");
      }
    }
  }

  forgetFailures(): void {
    this.#failed.clear();
  }

  /** A delivery of words alone is kept as a file too. */
  #filesOf(round: Round): RoundFile[] {
    if (round.files.length > 0) return round.files;
    const { board } = this.#parts;
    const name = `${roundHeading(board, round).ref}.md`;
    return [{ ...board.files.put(name, Buffer.from(round.text)), path: name, taskId: 0 }];
  }

  #placeFor(round: Round, delivery: Delivery, file: RoundFile): string {
    const { board, config } = this.#parts;
    const { ref, title } = roundHeading(board, round);
    const dated = posix.join(formatDate(delivery.createdAt, config.timezone), safeName(`${ref} ${oneLine(title, 30)}`));
    return posix.join(round.chatId ? safeName(round.chatId) : "", dated, file.path);
  }

  #copy(file: RoundFile, wanted: string): string {
    const folder = this.#folder;
    const holdsIt = (name: string): boolean =>
      folder.list(name)[0]?.name === name && sha256(readFileSync(folder.pathOf(name))) === file.hash;
    const name = freeName(wanted, (candidate) => folder.has(candidate) && !holdsIt(candidate));
    if (!folder.has(name)) writeDurably(folder.pathOf(name), this.#parts.board.files.read(file));
    return name;
  }
}
