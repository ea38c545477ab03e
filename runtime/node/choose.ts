import satisfies from "semver/functions/satisfies.js";
import type { Context, Program } from "../../base/context.js";
import { AgentError, hasCode } from "../../base/errors.js";
import type { Target } from "../executors/executor.js";
import type { Tree } from "../store/tree.js";
import type { FoundNode } from "./downloaded.js";

type Place = Pick<Target, "node" | "runsHostPrograms" | "platform">;

/** `tree` holds one that we downloaded. */
export type ChosenNode = Program & { readonly tree?: Tree };

/** Who needs a Node, and the ranges that it must fit, all at once. */
export interface NodeNeed {
  /** The agent, if installing it would fetch the Node. */
  readonly id?: string;
  readonly name: string;
  readonly ranges: readonly (string | undefined)[];
}

/** The target's own Node if it fits, else another that is on this machine or in the store. Uses no network. */
export async function findNode(need: NodeNeed, target: Place, context: Context): Promise<FoundNode | undefined> {
  if (target.node && fits(need, target.node.version)) return target.node;
  if (!target.runsHostPrograms) return undefined;
  for await (const node of (await import("./installed.js")).installedNodes(context)) {
    if (fits(need, node.version)) return node;
  }
  const { downloadedNodes } = await import("./downloaded.js");
  return downloadedNodes(target.platform, context).find(({ version }) => fits(need, version));
}

/** A Node that is ready to run: the official build is downloaded, or repaired, when no other fits. */
export async function chooseNode(need: NodeNeed, target: Place, context: Context): Promise<ChosenNode> {
  const found = await findNode(need, target, context);
  if (found && !found.spec) return found;
  if (!target.runsHostPrograms) throw nodeTooOld(need, target);
  try {
    const spec =
      found?.spec ??
      (await (await import("./download.js")).officialNode((version) => fits(need, version), target.platform, context));
    return await (await import("./downloaded.js")).ensureNode(spec, context);
  } catch (error) {
    if (!(error instanceof AgentError) || hasCode(error, "DISK_FULL", "NOT_WRITABLE")) throw error;
    throw nodeTooOld(need, target, error);
  }
}

/** `cause` is why a download did not help. */
export function nodeTooOld(need: NodeNeed, target: Place, cause?: AgentError): AgentError {
  const { node, runsHostPrograms } = target;
  const range = [...new Set(need.ranges.filter(Boolean))].join(" and ");
  const found = runsHostPrograms
    ? `this is Node ${node?.version}, with none that fits on PATH or in a version manager`
    : `the target has ${node ? `Node ${node.version}` : "no Node"}`;
  const why = cause?.code === "OFFLINE" ? "Downloads are off" : cause?.message;
  return new AgentError({
    code: "NODE_TOO_OLD",
    message: `${need.name} needs ${range ? `Node ${range}` : "Node"}, and ${found}${why ? `. ${why}` : ""}`,
    hint: remedy(need, target, cause),
    details: { range, ...(cause && { cause: cause.code }) },
    cause,
  });
}

function remedy({ id }: NodeNeed, { runsHostPrograms, platform }: Place, cause?: AgentError): string {
  if (!runsHostPrograms) return "Install one on the target, or use `--image node:24`";
  const yourself = "Install one, for instance with `nvm install 24`; it need not be your default";
  if (platform.libc === "musl") return yourself;
  if (cause && cause.code !== "OFFLINE") return `${yourself}. Or set NODEJS_ORG_MIRROR to a mirror that works`;
  if (!id) return yourself;
  return `Run \`kandev agent install ${id}\`${cause ? " with downloads on" : ""}, which fetches the official build`;
}

function fits({ ranges }: NodeNeed, version: string): boolean {
  return ranges.every((range) => !range || satisfies(version, range, { includePrerelease: true }));
}
