import type { CommandFactory } from "./define.js";

export const versionsCommands: readonly CommandFactory[] = [];
