import { type CommandFactory, defineCommand } from "../define.js";
import { describePin, type PinFlags, pinFlags } from "./pin.js";
import { probeOptions } from "./probe.js";

export const unpin: CommandFactory = defineCommand<PinFlags>(
  "unpin",
  "Go back to the shipped version",
  (command) => pinFlags(command.argument("<agent>", "An id or name")),
  async (invocation) =>
    invocation.report(await invocation.registry.unpin(invocation.args[0] ?? "", probeOptions(invocation)), describePin),
);
