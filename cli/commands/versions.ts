import type { VersionInfo, VersionList } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { oneLine } from "../output/foreign-text.js";
import { paint } from "../output/style.js";
import { table } from "../output/table.js";

const MOST_LISTED = 20;

export const versions: CommandFactory = defineCommand<{ all?: boolean }>(
  "versions",
  "List an adapter's published stable versions",
  (command) => command.argument("<agent>", "An id or name").option("--all", `List more than the newest ${MOST_LISTED}`),
  async ({ registry, args, flags, call, report }) =>
    report(await registry.versions(args[0] ?? "", call), (list) => describe(list, flags.all)),
);

function describe(list: VersionList, all = false): string {
  const marked = [list.version, list.previous, list.shipped];
  const shown = list.versions.filter(
    ({ version, installed }, index) => all || index < MOST_LISTED || installed || marked.includes(version),
  );
  const rows = shown.map((one) => [one.version, one.time?.slice(0, 10) ?? "-", notes(one, list)]);
  const hidden = list.versions.length - shown.length;
  return [
    `${list.id} is at ${list.package}@${list.version}\n`,
    table(["VERSION", "PUBLISHED", "NOTES"], rows),
    ...(hidden > 0 ? [paint("dim", `${hidden} more with --all`)] : []),
  ].join("\n");
}

function notes({ version, installed, allowed, eligibleAt, deprecated }: VersionInfo, list: VersionList): string {
  return [
    version === list.version && paint("green", list.pinnedBy === "operator" ? "in force (pinned)" : "in force"),
    version === list.previous && "previous",
    version === list.shipped && "shipped",
    version === list.latest && "latest",
    installed && "installed",
    !allowed && paint("yellow", eligibleAt ? `too young until ${eligibleAt}` : "too young"),
    deprecated && paint("yellow", `deprecated: ${oneLine(deprecated)}`),
  ]
    .filter(Boolean)
    .join(", ");
}
