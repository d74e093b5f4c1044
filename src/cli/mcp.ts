import { Arguments } from "../text/arguments.ts";
import type { Main } from "./command.ts";
import { MCP } from "./commands.ts";

export const main: Main = async (_shell, argv) => void new Arguments(MCP, argv);
