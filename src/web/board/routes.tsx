import { Hono } from "hono";
import type { WebEnv } from "../viewer.ts";
import { BoardPage } from "./board-page.tsx";
import { OverviewPage } from "./overview-page.tsx";

export const boardPages = new Hono<WebEnv>()
  .get("/", (c) => c.html(<BoardPage viewer={c.var.viewer} />))
  .get("/overview", (c) => c.html(<OverviewPage viewer={c.var.viewer} />));
