import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { agentCommand } from "./command.js";
import { reportFailure } from "./output/failure.js";

/** `kandev-agent` is `kandev agent`, for a machine where `kandev` is another program. */
export type ProgramName = "kandev" | "kandev-agent";

/** Runs the command line as this process: usage errors look like our other errors, and exit with 2. */
export async function main(name: ProgramName): Promise<void> {
  const program = name === "kandev" ? new Command(name).addCommand(agentCommand()) : agentCommand().name(name);
  let failed = program;
  const adopt = (command: Command): void => {
    command.configureOutput({ outputError: () => {} }).exitOverride((error) => {
      failed = command;
      throw error;
    });
    if (command.commands.length > 0) command.enablePositionalOptions().helpCommand(false);
    if (command === program || command.name() === "agent") command.version(manifest.version);
    command.commands.forEach(adopt);
  };
  adopt(program);
  // A reader that has seen enough, such as `head`, is no failure.
  process.on("uncaughtException", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exit(reportFailure(error, false));
  });
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode =
      error.exitCode === 0 ? 0 : error.code === "commander.help" ? 2 : await reportUsage(error, failed);
  }
}

async function reportUsage(error: CommanderError, command: Command): Promise<number> {
  const { explainUsage } = await import("./usage.js");
  return reportFailure(await explainUsage(error, command), process.argv.includes("--json"));
}
