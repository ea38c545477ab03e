import { type Command, InvalidArgumentError } from "commander";
import type { AddAddonOptions, AddonInfo, AddonResult, RemoveAddonOptions } from "../../index.js";
import { type CommandFactory, defineCommand, defineGroup } from "../define.js";
import { executorFlags, homeFlag, offlineFlag } from "../launch-flags.js";
import { table } from "../output/table.js";

type Files = AddAddonOptions["files"];

const list = defineCommand<{ home?: string }>(
  "list",
  "Show the add-ons, and the homes that have them",
  (command) => command.argument("[agent]", "Only the add-ons for this agent").option("--home <name>", "Only this home"),
  async ({ registry, args: [agent], flags, call, report }) =>
    report(await registry.listAddons({ agent, home: flags.home, ...call }), (addons) =>
      addons.length > 0
        ? table(["ADD-ON", "FOR", "VERSION", "IN HOMES", "DESCRIPTION"], addons.map(row), { prose: true })
        : `No add-on is for ${agent}`,
    ),
);

const add = defineCommand<AddAddonOptions & { file?: Files }>(
  "add",
  "Put an add-on in a home",
  (command) =>
    executorFlags(
      offlineFlag(target(command))
        .option("--file <name=path>", "A file of yours in place of one of the add-on's; repeatable", addFile)
        .option("--native-path <file>", "The native CLI that it needs, in place of a search"),
    ),
  async ({ registry, args: [agent = "", id = ""], flags, call, report }) =>
    report(await registry.addAddon(agent, id, { ...flags, files: flags.file, ...call }), describe),
);

const remove = defineCommand<RemoveAddonOptions>(
  "remove",
  "Take out what an add-on put in a home",
  target,
  async ({ registry, args: [agent = "", id = ""], flags, call, report }) =>
    report(await registry.removeAddon(agent, id, { ...flags, ...call }), describe),
);

export const addon: CommandFactory = defineGroup("addon", "Work with the add-ons of a home", [list, add, remove]);

function target(command: Command): Command {
  command.argument("<agent>", "An id or name").argument("<addon>", "The add-on's id");
  return homeFlag(command).option("--dry-run", "Only show what would be done");
}

function addFile(text: string, earlier: Files): Files {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (name && path) return { ...earlier, [name.trim().toLowerCase()]: path };
  throw new InvalidArgumentError("Expected a name, `=` and a path");
}

function row({ id, agents, packages, homes, description, source }: AddonInfo): string[] {
  const [version = ""] = Object.values(packages);
  const places = homes.map(({ agent, home, packages: theirs }) => {
    const [added = version] = Object.values(theirs);
    return `${agent}/${home}${added === version ? "" : ` (${added})`}`;
  });
  return [
    id,
    agents.join(", "),
    version,
    places.join(", "),
    source === "missing" ? "Its descriptor is gone" : (description ?? ""),
  ];
}

function describe({ id, agent, home, operation, dryRun, steps, kept }: AddonResult): string {
  const place = `the home \`${home}\` of ${agent}`;
  const headline = {
    added: `${dryRun ? "Would add" : "Added"} ${id} to ${place}`,
    replaced: `${dryRun ? "Would replace" : "Replaced"} ${id} in ${place}`,
    removed: `${dryRun ? "Would remove" : "Removed"} ${id} from ${place}`,
    unchanged: `${id} is already in ${place}`,
    absent: `${id} is not in ${place}`,
  }[operation];
  const details = [...(dryRun ? steps : []), ...kept.map((path) => `${path} has been changed, and stays`)];
  return [headline, ...details].join("\n  ");
}
