import { Argument, type Command, Option } from "commander";
import { type CommandFactory, defineCommand } from "../define.js";
import { usageError } from "../output/failure.js";
import { print } from "../output/style.js";

export const completion: CommandFactory = defineCommand<{ complete?: boolean }>(
  "completion",
  "Print a shell's completion script",
  (command) =>
    command
      .addArgument(new Argument("<shell>", "The shell").choices(["bash", "zsh", "fish"]))
      // The scripts come back here with the words so far, so they never go stale.
      .addOption(new Option("--complete").hideHelp())
      .allowExcessArguments(),
  async ({ registry, args: [shell = "", ...words], flags, command, report }) => {
    const path = pathTo(command);
    if (flags.complete) {
      const { candidates } = await import("../completion/candidates.js");
      return print((await candidates(path[0] ?? command, words, registry)).join("\n"));
    }
    if (words.length > 0) throw usageError("`completion` takes one shell", `Run \`kandev agent completion ${shell}\``);
    const { completionScript } = await import("../completion/scripts.js");
    const script = completionScript(
      shell,
      path.map((step) => step.name()),
    );
    report({ shell, script }, () => script);
  },
);

function pathTo(command: Command): Command[] {
  return command.parent ? [...pathTo(command.parent), command] : [command];
}
