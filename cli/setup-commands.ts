import type { CommandFactory } from "./define.js";

export const setupCommands: readonly CommandFactory[] = [];
