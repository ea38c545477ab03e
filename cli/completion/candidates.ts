import type { Argument, Command, Option } from "commander";
import type { AgentDescriptor, Registry } from "../../index.js";
import { FILES } from "./scripts.js";

type Candidate = readonly [value: string, description?: string];

interface Position {
  readonly command: Command;
  readonly operands: readonly string[];
  /** The option whose value comes next. */
  readonly awaiting?: Option;
}

/** Lines of `value<tab>description` for the last of `words`, which follow the program's name; or the one line `FILES`. */
export async function candidates(root: Command, words: readonly string[], registry: Registry): Promise<string[]> {
  const before = words.slice(0, -1);
  if (before.includes("--")) return [FILES];
  const last = words.at(-1) ?? "";
  const [, flag, typed = last] = /^(--[^=]+)=(.*)$/s.exec(last) ?? [];
  const found = await offer(locate(root, flag ? [...before, flag] : before), typed, registry);
  if (found === FILES) return [FILES];
  return found
    .filter(([value]) => value.startsWith(typed))
    .map(([value, description = ""]) => `${flag ? `${flag}=` : ""}${value}\t${description.replace(/\p{Cc}/gu, " ")}`);
}

function locate(root: Command, words: readonly string[]): Position {
  return words.reduce<Position>(
    ({ command, operands, awaiting }, word) => {
      if (awaiting && (awaiting.required || !word.startsWith("-"))) return { command, operands };
      if (word.startsWith("-")) {
        const option = command.options.find(({ long, short }) => word === long || word === short);
        return { command, operands, awaiting: option?.required || option?.optional ? option : undefined };
      }
      const inner = operands.length === 0 && command.commands.find((member) => member.name() === word);
      return inner ? { command: inner, operands } : { command, operands: [...operands, word] };
    },
    { command: root, operands: [] },
  );
}

async function offer(
  { command, operands, awaiting }: Position,
  typed: string,
  registry: Registry,
): Promise<readonly Candidate[] | typeof FILES> {
  const help = command.createHelp();
  if (typed.startsWith("-") && !awaiting?.required) {
    return help.visibleOptions(command).map(({ long = "", description }) => [long, description]);
  }
  if (command.commands.length > 0 && !awaiting && operands.length === 0) {
    return help.visibleCommands(command).map((member) => [member.name(), member.description()]);
  }
  const { registeredArguments: declared } = command;
  const slot: Option | Argument | undefined =
    awaiting ?? declared[operands.length] ?? declared.find(({ variadic }) => variadic);
  if (slot?.argChoices) return slot.argChoices.map((choice) => [choice]);
  const kind = awaiting ? /[<[](\w+)/.exec(awaiting.flags)?.[1] : slot?.name();
  if (kind === "file" || kind === "dir" || kind === "source") return FILES;
  if (kind === "agent") return (await registry.descriptors()).flatMap((agent) => agentNames(agent, typed));
  if (kind === "addon") return (await registry.listAddons()).map(({ id, description }) => [id, description ?? ""]);
  if (awaiting?.long === "--home")
    return [...new Set((await registry.listHomes()).map(({ name }) => name))].map((name) => [name]);
  return [];
}

/** One name for each agent, so that a single match completes at once: the id, unless only another name fits. */
function agentNames({ id, name, aliases = [], description = name }: AgentDescriptor, typed: string): Candidate[] {
  const fitting = [id, name.toLowerCase(), ...aliases].find((word) => word.startsWith(typed) && /^[\w.-]+$/.test(word));
  return fitting ? [[fitting, description]] : [];
}
