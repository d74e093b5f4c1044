import { isPicture } from "../../base/file-types.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Board } from "../../board/board.ts";
import type { StoredFile } from "../../store/files.ts";
import type { Card, Element } from "../cards/elements.ts";
import { MessengerError } from "../messenger.ts";
import type { SenderParts } from "./parts.ts";

// Cards are drawn with no network, so a picture in one is a stored file until the moment that it is sent.

const LARGEST_PICTURE = 10 * 2 ** 20;

export function canShow({ name, size }: StoredFile): boolean {
  return isPicture(name) && size > 0 && size <= LARGEST_PICTURE;
}

export function picture({ name, hash, size }: StoredFile): Element {
  // Feishu crops a picture unless told otherwise.
  return {
    tag: "img",
    file: { name, hash, size },
    alt: { tag: "plain_text", content: name },
    scale_type: "fit_horizontal",
  };
}

export function picturesIn(card: Card): StoredFile[] {
  return card.body.elements.flatMap(({ tag, file }) => (tag === "img" && file ? [file as StoredFile] : []));
}

/** Uploads those that have no key yet. One that Feishu refuses stays without. */
export async function uploadPictures({ board, messenger, appId }: SenderParts, card: Card): Promise<void> {
  for (const file of picturesIn(card)) {
    if (keyOf(board, appId, file) !== undefined) continue;
    const upload = async (): Promise<string> => messenger.uploadPicture(board.files.read(file));
    const key = await upload().catch((error: unknown) => {
      if (error instanceof Refusal || (error instanceof MessengerError && !error.isPassing)) return undefined;
      throw error;
    });
    if (key)
      board.store.run("INSERT OR REPLACE INTO pictures (app_id, hash, key) VALUES (?, ?, ?)", appId, file.hash, key);
  }
}

export function keyOf(board: Board, appId: string, file: StoredFile): string | undefined {
  return board.store.value("SELECT key FROM pictures WHERE app_id = ? AND hash = ?", appId, file.hash);
}

/** The card as Feishu takes it. A picture with no key is left out, since a bad key would fail the whole card. */
export function withPictureKeys({ board, appId }: SenderParts, card: Card): Card {
  const elements = card.body.elements.flatMap(({ file, ...element }): Element[] => {
    if (element.tag !== "img" || !file) return [element];
    const key = keyOf(board, appId, file as StoredFile);
    return key ? [{ ...element, img_key: key }] : [];
  });
  return { ...card, body: { elements } };
}
