import { type CommandFactory, defineCommand } from "../define.js";

export const stop: CommandFactory = defineCommand(
  "stop",
  "End a running agent, and all that it started",
  (command) => command.argument("<id>", "An id from `ps` or the start of one, or an agent with only one run"),
  async ({ registry, args: [id = ""], call, report }) =>
    report(await registry.stop(id, call), (run) => `Stopped ${run.agent} (${run.id})`),
);
