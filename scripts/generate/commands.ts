import type { Argument, Command, Option } from "commander";
import { agentCommand } from "../../cli/command.js";
import { code, madeFrom, table } from "./markdown.js";
import { outputSchemaPath, outputSchemas } from "./schemas.js";

/** Groups of options that this many commands have in full are described once. */
const SHARED_BY = 3;

/** Every command that does something, by its name below `agent`. */
export function leafCommands(parent: Command = agentCommand(), above = ""): [name: string, command: Command][] {
  return parent.commands.flatMap((command) =>
    command.commands.length > 0
      ? leafCommands(command, `${above}${command.name()} `)
      : [[above + command.name(), command]],
  );
}

/** The text of docs/commands.md. */
export function commandsPage(): string {
  const commands = leafCommands();
  const groups = commands.flatMap(([, command]) => [...optionGroups(command)]).filter(([title]) => title);
  const shared = new Map<string, Option[]>();
  for (const [title, options] of groups) {
    const holders = groups.filter(([other, theirs]) => other === title && includesAll(theirs, options));
    const equals = holders.filter(([, theirs]) => theirs.length === options.length);
    if (equals.length >= SHARED_BY && options.length > (shared.get(title)?.length ?? 0)) shared.set(title, options);
  }
  const index = commands.map(([name, command]) => [`[${code(name)}](#${anchor(name)})`, command.description()]);
  return `${[
    "# Commands",
    madeFrom("the command table in cli/"),
    "Each is `kandev agent <command>`, or `kandev-agent <command>`. Data goes to stdout and all else to stderr. The exit code\nis 0, 1 for a [failure](errors.md), 2 for wrong usage and 130 after Ctrl-C; `run`, `tui` and `login` return the agent's.",
    table(["Command", "Does"], index),
    ...commands.flatMap(([name, command]) => section(name, command, shared)),
    ...[...shared].flatMap(([title, options]) => [
      `## ${title} options`,
      table(["Option", "Meaning"], options.map(row)),
    ]),
  ].join("\n\n")}\n`;
}

function section(name: string, command: Command, shared: ReadonlyMap<string, readonly Option[]>): string[] {
  const groups = [...optionGroups(command)];
  const linked = [...shared].filter(([title, all]) =>
    groups.some(([own, options]) => own === title && includesAll(options, all)),
  );
  const own = groups
    .flatMap(([, options]) => options)
    .filter((option) => !linked.some(([, all]) => includesAll(all, [option])));
  const rows = [...command.registeredArguments, ...own].map(row);
  const links = linked.map(([title]) => `[${title.toLowerCase()}](#${anchor(`${title} options`)})`);
  const schema = outputSchemas[name] && `[Schema of \`--json\`](../${outputSchemaPath(name)}).`;
  return [
    `## ${name}`,
    `${code(`kandev agent ${name} ${command.usage()}`)}: ${command.description()}.`,
    ...(rows.length > 0 ? [table(["Argument or option", "Meaning"], rows)] : []),
    [`Also takes the ${new Intl.ListFormat("en-GB").format(links)} options.`, schema].filter(Boolean).join(" "),
  ];
}

function optionGroups(command: Command): Map<string, Option[]> {
  const groups = new Map<string, Option[]>();
  for (const option of command.options.filter(({ hidden }) => !hidden)) {
    const title = option.helpGroupHeading?.replace(/:$/, "") ?? "";
    groups.set(title, [...(groups.get(title) ?? []), option]);
  }
  return groups;
}

function includesAll(options: readonly Option[], wanted: readonly Option[]): boolean {
  return wanted.every((one) =>
    options.some(({ flags, description }) => flags === one.flags && description === one.description),
  );
}

function row(item: Argument | Option): string[] {
  const choices = item.argChoices ? ` (${item.argChoices.map(code).join(", ")})` : "";
  return [code("flags" in item ? item.flags : item.name()), item.description + choices];
}

function anchor(title: string): string {
  return title.toLowerCase().replaceAll(" ", "-");
}
