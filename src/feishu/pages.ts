import { z } from "zod";
import { MessengerError } from "../chat/messenger.ts";
import { expect, type Get } from "./answers.ts";

const PAGE_SIZE = 100;
const MAX_PAGES = 200;

/** Every item of a paged list. A list that never ends is a failure, since part of one would pass for all of it. */
export async function allPages<Item>(get: Get, path: string, params: object, item: z.ZodType<Item>): Promise<Item[]> {
  const schema = z.object({
    data: z.object({
      items: z.array(item).nullish(),
      has_more: z.boolean().nullish(),
      page_token: z.string().nullish(),
    }),
  });
  const items: Item[] = [];
  let token: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const { data } = expect(schema, await get(path, { ...params, page_size: PAGE_SIZE, page_token: token }));
    items.push(...(data.items ?? []));
    if (!data.has_more) return items;
    if (!data.page_token || data.page_token === token) break;
    token = data.page_token;
  }
  throw new MessengerError("permanent", "the list has no end");
}
