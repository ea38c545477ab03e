import { quoteAll } from "../../base/shell-quote.js";
import type { ImportBundleOptions } from "../../index.js";
import { agentNamed } from "../agent-named.js";
import { type CommandFactory, defineCommand, defineGroup } from "../define.js";
import { executorFlags, offlineFlag } from "../launch-flags.js";
import { count, sizeFormat } from "../output/amounts.js";
import { usageError } from "../output/failure.js";
import { table } from "../output/table.js";

const exportBundle = defineCommand<{ platform?: string[] }>(
  "export",
  "Write pins, locks and tarballs to one file",
  (command) =>
    offlineFlag(command)
      .argument("<file>", "The file to write")
      .argument("[agent...]", "Ids or names, perhaps with @<version> (default: those that are installed or pinned)")
      .option(
        "--platform <name>",
        "Such as linux-x64, linux-arm64-musl or darwin-arm64; repeatable (default: this machine's)",
        (text, earlier: string[] = []) => [...earlier, ...text.split(",")],
      ),
  async ({ registry, args: [name = "", ...agents], flags, call, report }) => {
    if (await agentNamed(name, registry))
      throw usageError(
        `The file comes first, and \`${name}\` is an agent`,
        `Run \`kandev agent bundle export agents.tar ${quoteAll([name, ...agents])}\``,
      );
    const size = await sizeFormat();
    const result = await registry.exportBundle(name, { agents, platforms: flags.platform, ...call });
    report(result, ({ file, bytes, platforms, tarballs }) => {
      const rows = result.agents.map((agent) => [agent.id, `${agent.package}@${agent.version}`]);
      return `Wrote ${file}: ${count(tarballs, "tarball")} for ${platforms.join(", ")}, ${size(bytes)}\n\n${table(undefined, rows)}`;
    });
  },
);

const importBundle = defineCommand<ImportBundleOptions>(
  "import",
  "Check a bundle, store what it holds, and take over its pins",
  (command) =>
    executorFlags(
      command
        .argument("<file>", "A file that `bundle export` wrote")
        .option("--no-probe", "Move pins without starting their versions first"),
    ),
  async ({ registry, args, flags, call, report }) =>
    report(await registry.importBundle(args[0] ?? "", { ...flags, ...call }), ({ agents, platforms, tarballs }) => {
      const rows = agents.map(({ id, package: name, version, previous, known }) => [
        id,
        `${name}@${version}`,
        previous ? `was ${previous}` : known ? "" : "no descriptor",
      ]);
      return `Imported ${count(tarballs, "tarball")} for ${platforms.join(", ")}\n\n${table(undefined, rows)}`;
    }),
);

export const bundle: CommandFactory = defineGroup("bundle", "Take agents to a machine with no registry", [
  exportBundle,
  importBundle,
]);
