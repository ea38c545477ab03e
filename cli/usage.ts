import type { Command, CommanderError } from "commander";
import { type AgentError, openRegistry } from "../index.js";
import { agentNamed } from "./agent-named.js";
import { usageError } from "./output/failure.js";

/** Words from other tools. The nearest spelling would mislead: `uninstall` is not `install`. */
const OTHER_WORDS = new Map([
  ["update", "pin <agent> latest"],
  ["upgrade", "pin <agent> latest"],
  ["uninstall", "prune"],
  ["logout", "home remove <agent>"],
  ["start", "run <agent>"],
  ["status", "list"],
  ["ls", "list"],
  ["info", "show <agent>"],
  ["kill", "stop <id>"],
]);

/** Commander's complaint as one of our errors, with a hint that says what to type. */
export async function explainUsage({ code, message }: CommanderError, command: Command): Promise<AgentError> {
  const [problem = "", suggestion] = message.replace(/^error: (.)/, (_, first) => first.toUpperCase()).split("\n");
  const path = pathOf(command);
  const hint = (code === "commander.unknownCommand" && (await otherCommand(command))) || suggestion?.slice(1, -1);
  const miscounted = code === "commander.missingArgument" || code === "commander.excessArguments";
  return usageError(
    // What follows an unknown option's `=` may be a secret.
    problem.replace(/^(Unknown option '[^=]*)=.*/, "$1'"),
    hint ?? (miscounted ? `Use \`${path} ${command.usage()}\`` : `Run \`${path} --help\``),
  );
}

async function otherCommand(command: Command): Promise<string | undefined> {
  const [word = "", next = ""] = command.args;
  const path = pathOf(command);
  const has = (parent: Command, name: string): boolean => parent.commands.some((child) => child.name() === name);
  if (word === "help") return `Run \`${path}${has(command, next) ? ` ${next}` : ""} --help\``;
  const [only, ...others] = command.commands;
  if (only && others.length === 0 && has(only, word)) return `Did you mean \`${pathOf(only)} ${word}\`?`;
  if (!has(command, "run")) return undefined;
  const registry = await openRegistry();
  const agent = await agentNamed(word, registry);
  if (agent) return `The command comes first, as in \`${path} ${has(command, next) ? next : "tui"} ${agent}\``;
  const nearest = OTHER_WORDS.get(word);
  return (
    nearest &&
    `The nearest is \`${path} ${nearest.replace("<agent>", (await agentNamed(next, registry)) ?? "<agent>")}\``
  );
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}
