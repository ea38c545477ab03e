import type { Installed, InstallOptions } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { executorFlags, offlineFlag } from "../launch-flags.js";

export const install: CommandFactory = defineCommand<InstallOptions>(
  "install",
  "Put agents' adapters in the store",
  (command) =>
    executorFlags(offlineFlag(command.argument("<agent...>", "Ids or names, with @<version> for this command only"))),
  async ({ registry, args, flags, call, report }) => {
    const installed: Installed[] = [];
    for (const agent of args) installed.push(await registry.install(agent, { ...flags, ...call }));
    report(args.length === 1 ? installed[0] : installed, () => installed.map(describe).join("\n"));
  },
);

function describe({ id, package: name, version, alreadyInstalled }: Installed): string {
  return alreadyInstalled ? `${id} is already installed: ${name}@${version}` : `Installed ${id}: ${name}@${version}`;
}
