import { bundle } from "./commands/bundle.js";
import { outdated } from "./commands/outdated.js";
import { pin } from "./commands/pin.js";
import { prune } from "./commands/prune.js";
import { repair } from "./commands/repair.js";
import { rollback } from "./commands/rollback.js";
import { unpin } from "./commands/unpin.js";
import { verify } from "./commands/verify.js";
import { versions } from "./commands/versions.js";
import type { CommandFactory } from "./define.js";

export const versionsCommands: readonly CommandFactory[] = [
  versions,
  outdated,
  pin,
  rollback,
  unpin,
  verify,
  repair,
  prune,
  bundle,
];
