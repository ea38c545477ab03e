import satisfies from "semver/functions/satisfies.js";
import type { Context, Program } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import type { Target } from "../executors/executor.js";

type Place = Pick<Target, "node" | "runsHostPrograms" | "platform">;

/** Who needs a Node, and the ranges that it must fit, all at once. */
export interface NodeNeed {
  readonly name: string;
  readonly ranges: readonly (string | undefined)[];
}

/** The target's own Node if it fits, else another that is on this machine. Uses no network. */
export async function findNode({ ranges }: NodeNeed, target: Place, context: Context): Promise<Program | undefined> {
  const fits = ({ version }: Program): boolean =>
    ranges.every((range) => !range || satisfies(version, range, { includePrerelease: true }));
  if (target.node && fits(target.node)) return target.node;
  if (!target.runsHostPrograms) return undefined;
  for await (const node of (await import("./installed.js")).installedNodes(context)) if (fits(node)) return node;
  return undefined;
}

export async function chooseNode(need: NodeNeed, target: Place, context: Context): Promise<Program> {
  const node = await findNode(need, target, context);
  if (node) return node;
  throw nodeTooOld(need, target);
}

export function nodeTooOld({ name, ranges }: NodeNeed, { node, runsHostPrograms }: Place): AgentError {
  const range = [...new Set(ranges.filter(Boolean))].join(" and ");
  const found = runsHostPrograms
    ? `this is Node ${node?.version}, with none that fits on PATH or in a version manager`
    : `the target has ${node ? `Node ${node.version}` : "no Node"}`;
  return new AgentError({
    code: "NODE_TOO_OLD",
    message: `${name} needs ${range ? `Node ${range}` : "Node"}, and ${found}`,
    hint: runsHostPrograms
      ? "Install one, for instance with `nvm install 24`; it need not be your default"
      : "Install one on the target, or use `--image node:24`",
    details: { range },
  });
}
