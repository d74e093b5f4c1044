import { z } from "zod";
import { badParameter } from "../refusal.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { parseFields } from "./endpoint.ts";

const pageQuery = z.object({
  page_size: z.coerce.number().int().min(1).max(100).default(20),
  page_token: z.string().regex(/^\d+$/).default("0"),
});

export function pageOf<Item>(
  { limits }: Tenant,
  query: unknown,
  all: Item[],
): { items: Item[]; has_more: boolean; page_token?: string } {
  const { page_size: size, page_token: token } = parseFields(pageQuery, query);
  const start = Number(token);
  if (start > all.length) throw badParameter("unknown page_token");
  const end = start + Math.min(size, limits.itemsPerPage);
  return {
    items: all.slice(start, end),
    has_more: end < all.length,
    page_token: end < all.length ? String(end) : undefined,
  };
}
