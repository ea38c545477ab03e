import { completion } from "./commands/completion.js";
import { doctor } from "./commands/doctor.js";
import { importAgents } from "./commands/import.js";
import type { CommandFactory } from "./define.js";

export const setupCommands: readonly CommandFactory[] = [importAgents, doctor, completion];
