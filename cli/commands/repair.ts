import { type CommandFactory, defineCommand } from "../define.js";
import { offlineFlag } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { describeTrees } from "./verify.js";

export const repair: CommandFactory = defineCommand(
  "repair",
  "Rebuild what is damaged, from kept tarballs",
  (command) =>
    offlineFlag(command.argument("[agent]", "An id or name, perhaps with @<version> (default: all of the store)")),
  async ({ registry, args, call, report }) =>
    report(await registry.repair(args[0], call), ({ trees }) =>
      describeTrees(trees, ({ action }) => paint("green", action === "none" ? "intact" : action)),
    ),
);
