import { applyVersionPolicy } from "../../agents/discovery/native-check.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { chooseExecutor, limitsOf } from "../executors/choose.js";
import type { Executor, Target } from "../executors/executor.js";
import type { Limits } from "../executors/plan.js";
import type { LaunchOptions } from "../launch-options.js";
import { type ChosenNode, chooseNode } from "../node/choose.js";
import { ensureTree } from "../store/ensure.js";
import { findTree } from "../store/find.js";
import type { Tree, TreeSpec } from "../store/tree.js";
import { chooseTreeSpec } from "../tree-spec.js";
import { type Entry, needsNode } from "./command.js";

/** One launch, as the library's operations ask for it. The config file's defaults are already in `options`. */
export interface LaunchRequest {
  readonly descriptor: AgentDescriptor;
  readonly options: LaunchOptions;
  readonly entry?: Entry;
  /** `login` withholds keys; `trial` and `prime` use a throw-away home and workspace, and `prime` nothing of the user's. */
  readonly purpose?: "login" | "trial" | "prime";
  /** The folder that a `prime` fills. */
  readonly draftCache?: string;
  /** The target's remembered facts proved stale. */
  readonly fresh?: boolean;
}

export interface Destination {
  readonly executor: Executor;
  readonly target: Target;
  readonly limits: Limits;
}

export async function inspectTarget(
  { descriptor, options, fresh }: LaunchRequest,
  context: Context,
): Promise<Destination> {
  const executor = await chooseExecutor(options);
  const limits = limitsOf(options);
  const target = await executor.inspect({ descriptor, limits, nativePath: options.nativePath, fresh }, context);
  if (target.native) await applyVersionPolicy(descriptor, target.native, options.strictVersions ?? false, context);
  return { executor, target, limits };
}

/** The tree, installed or repaired if need be, and the Node for its scripts. */
export async function resolvePrograms(
  request: LaunchRequest,
  target: Target,
  context: Context,
  nodeRanges: readonly string[] = [],
): Promise<{ tree?: Tree; node?: ChosenNode }> {
  const { descriptor, options, entry = "acp" } = request;
  if (entry === "terminal" && descriptor.native && !descriptor.terminal?.program) return {};
  const spec = await chooseTreeSpec(descriptor, options.version, target.platform, context);
  if (!spec) return {};
  const nodeFor = (range: string | undefined): Promise<ChosenNode> =>
    chooseNode(
      { id: descriptor.id, name: descriptor.name, ranges: [range, descriptor.adapter?.node, ...nodeRanges] },
      target,
      context,
    );
  const found = findTree(spec, context);
  // Without a Node that fits, the download would be wasted.
  if (runsOnNode(descriptor, spec, entry) && !found) {
    await nodeFor(await (await import("../store/engines.js")).nodeRangeOf(spec, context));
  }
  const tree = await ensureTree(spec, context);
  if (tree.path !== found?.path) await (await import("../maintenance/tidy.js")).afterInstall(descriptor, spec, context);
  return { tree, node: needsNode(descriptor, tree, entry) ? await nodeFor(tree.node) : undefined };
}

/** What can be said before the tree is there: a package's own bin is nearly always a script. */
export function runsOnNode({ adapter }: AgentDescriptor, spec: TreeSpec, entry: Entry): boolean {
  return spec.source === "npm" && entry === "acp" && (adapter?.program === undefined || adapter.node !== undefined);
}
