import { Arguments } from "../text/arguments.ts";
import type { Main } from "./command.ts";
import { WORKER } from "./commands.ts";

export const main: Main = async (_shell, argv) => void new Arguments(WORKER, argv);
