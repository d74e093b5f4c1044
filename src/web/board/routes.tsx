import { Hono } from "hono";
import { Layout } from "../layout.tsx";
import type { WebEnv } from "../viewer.ts";

export const boardPages = new Hono<WebEnv>().get("/", (c) =>
  c.html(
    <Layout viewer={c.var.viewer} title="">
      {null}
    </Layout>,
  ),
);
