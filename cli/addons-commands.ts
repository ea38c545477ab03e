import type { CommandFactory } from "./define.js";

export const addonsCommands: readonly CommandFactory[] = [];
