import { type CommandFactory, defineCommand } from "../define.js";
import { agentArgument, type LaunchFlags, launchFlags, launchOptions } from "../launch-flags.js";
import { exitCodeOf } from "./run.js";

interface Flags extends LaunchFlags {
  readonly model?: string;
  readonly resume?: string | true;
  readonly continue?: true;
}

export const tui: CommandFactory = defineCommand<Flags>(
  "tui",
  "Open an agent's terminal UI in its isolated home",
  (command) =>
    launchFlags(
      agentArgument(command)
        .argument("[args...]", "For the agent, after --")
        .option("--model <model>", "The model to start with")
        .option("--resume [id]", "Go on with that session, or with the last")
        .option("-c, --continue", "Go on with the last session"),
    ),
  async (invocation) => {
    const {
      registry,
      args: [agent = "", ...args],
      flags,
    } = invocation;
    return exitCodeOf(
      await registry.tui(agent, { ...launchOptions(invocation), args, resume: flags.resume ?? flags.continue }),
    );
  },
);
