import { Hono } from "hono";
import type { WebEnv } from "../viewer.ts";

export const taskPages = new Hono<WebEnv>();
