import type { TreeReport } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { oneLine } from "../output/foreign-text.js";
import { note, paint } from "../output/style.js";

export const verify: CommandFactory = defineCommand(
  "verify",
  "Hash the installed files, and name any that differ",
  (command) => command.argument("[agent]", "An id or name, perhaps with @<version> (default: all of the store)"),
  async ({ registry, args: [agent], flags, call, report }) => {
    const result = await registry.verify(agent, call);
    const verdict = ({ damage }: TreeReport): string =>
      damage.length > 0 ? paint("red", "damaged") : paint("green", "intact");
    report(result, ({ trees }) => describeTrees(trees, verdict));
    if (result.ok) return 0;
    const owner = agent === undefined ? "" : ` ${result.trees[0]?.id}`;
    if (!flags.json) note(`\n${paint("cyan", "hint:", 2)} Run \`kandev agent repair${owner}\``);
    return 1;
  },
);

export function describeTrees<T extends TreeReport>(trees: readonly T[], verdict: (tree: T) => string): string {
  const lines = trees.flatMap((tree) => [
    `${tree.package}@${tree.version} (${tree.platform}): ${verdict(tree)}`,
    ...tree.damage.map(({ file, problem }) => `  ${problem}: ${file === "." ? "its records" : oneLine(file)}`),
  ]);
  return lines.join("\n") || "Nothing is installed";
}
