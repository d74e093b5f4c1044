import type { Board } from "../board/board.ts";
import { BRAND_FILES, type Brand, NO_BRAND } from "../documents/make/brand.ts";
import type { StoredFile } from "../store/files.ts";

export type ChatBrand = Brand<StoredFile>;

export function brandOf({ store }: Pick<Board, "store">, chatId: string | null): ChatBrand {
  return store.get<{ brand: ChatBrand }>("SELECT brand_json FROM brands WHERE chat_id IS ?", chatId)?.brand ?? NO_BRAND;
}

export function saveBrand({ store }: Board, chatId: string | null, brand: ChatBrand): void {
  store.run("INSERT OR REPLACE INTO brands VALUES (?, ?)", chatId, JSON.stringify(brand));
}

export function filesOfBrand(brand: ChatBrand): StoredFile[] {
  return BRAND_FILES.flatMap((kind) => brand[kind] ?? []);
}

export function isBranded(brand: ChatBrand): boolean {
  return [...brand.colours, ...Object.values(brand.fonts), ...filesOfBrand(brand)].length > 0;
}

/** For an agent's brief. The makers need no help, but a drawing is the agent's own work. */
export function brandLines(brand: ChatBrand): string[] {
  const look = [...brand.colours.map((colour) => `#${colour}`), ...Object.values(brand.fonts)];
  if (!isBranded(brand)) return [];
  return [
    "The make_ tools apply it themselves: give them no logo, theme or accent unless asked.",
    ...(look.length > 0 ? [`In what you draw, use ${look.join(", ")}.`] : []),
  ];
}

/** Those of every chat. */
export function brandFiles({ store }: Pick<Board, "store">): StoredFile[] {
  return store.all<{ brand: ChatBrand }>("SELECT brand_json FROM brands").flatMap(({ brand }) => filesOfBrand(brand));
}
