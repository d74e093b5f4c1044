import { Hono } from "hono";
import { PlanPage } from "../plan/plan-page.tsx";
import type { WebEnv } from "../viewer.ts";
import { serveFile } from "./file-route.tsx";
import { TaskPage } from "./task-page.tsx";

export const taskPages = new Hono<WebEnv>()
  .get("/task/:ref", (c) => c.html(<TaskPage viewer={c.var.viewer} task={c.var.viewer.task(c.req.param("ref"))} />))
  .get("/task/:ref/file/:hash/:name", serveFile)
  .get("/plan/:ref", (c) => c.html(<PlanPage viewer={c.var.viewer} plan={c.var.viewer.plan(c.req.param("ref"))} />));
