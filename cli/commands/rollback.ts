import { type CommandFactory, defineCommand } from "../define.js";
import { describePin, type PinFlags, pinFlags } from "./pin.js";
import { probeOptions } from "./probe.js";

export const rollback: CommandFactory = defineCommand<PinFlags>(
  "rollback",
  "Go back to the previous version",
  (command) => pinFlags(command.argument("<agent>", "An id or name")),
  async (invocation) =>
    invocation.report(
      await invocation.registry.rollback(invocation.args[0] ?? "", probeOptions(invocation)),
      describePin,
    ),
);
