import type { HomeInfo, HomeOptions } from "../../index.js";
import { type CommandFactory, defineCommand, defineGroup } from "../define.js";
import { agentArgument, homeFlag } from "../launch-flags.js";
import { canAsk, confirm } from "../output/ask.js";
import { usageError } from "../output/failure.js";
import { table } from "../output/table.js";
import { sync } from "./home-sync.js";

const list = defineCommand(
  "list",
  "Show every isolated home",
  () => {},
  async ({ registry, call, report }) => {
    const row = ({ agent, name, inUse, lastUsed, path }: HomeInfo): string[] => [
      agent,
      name,
      inUse ? "in use" : (lastUsed?.slice(0, 10) ?? ""),
      path,
    ];
    report(await registry.listHomes(call), (homes) =>
      homes.length > 0
        ? table(["AGENT", "HOME", "LAST USED", "PATH"], homes.map(row))
        : "No homes yet; a launch makes one",
    );
  },
);

const path = defineCommand<HomeOptions>(
  "path",
  "Print a home's folder",
  (command) => homeFlag(agentArgument(command)),
  async ({ registry, args: [agent = ""], flags, call, report }) =>
    report(await registry.findHome(agent, { ...flags, ...call }), (home) => home.path),
);

const remove = defineCommand<HomeOptions & { yes?: boolean; dryRun?: boolean }>(
  "remove",
  "Delete a home, with its logins and sessions",
  (command) =>
    homeFlag(agentArgument(command))
      .option("-y, --yes", "Do not ask")
      .option("--dry-run", "Only show what would be deleted"),
  async ({ registry, args: [agent = ""], flags, call, report }) => {
    const options = { home: flags.home, ...call };
    const home = await registry.findHome(agent, options);
    const removable = home.exists && !home.inUse;
    if (removable && flags.dryRun) {
      report(home, () => `Would delete ${home.path}`);
      return 0;
    }
    if (removable && !flags.yes) {
      if (!canAsk())
        throw usageError(`Deleting ${home.path} loses its logins and sessions`, "Add `--yes` if you mean it");
      if (!(await confirm(`Delete ${home.path}, with its logins and sessions?`, call.signal))) return 1;
    }
    report(await registry.removeHome(agent, options), () => `Deleted ${home.path}`);
    return 0;
  },
);

export const home: CommandFactory = defineGroup("home", "Work with isolated homes", [list, path, sync, remove]);
