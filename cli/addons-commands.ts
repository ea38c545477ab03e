import { addon } from "./commands/addon.js";
import type { CommandFactory } from "./define.js";

export const addonsCommands: readonly CommandFactory[] = [addon];
