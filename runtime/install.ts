import { installHint } from "../agents/discovery/native-check.js";
import type { AgentReference } from "../agents/lookup.js";
import { type CallOptions, type Context, warn } from "../base/context.js";
import { AgentError, messageOf } from "../base/errors.js";
import { chooseExecutor } from "./executors/choose.js";
import type { ExecutorSettings } from "./executors/settings.js";
import { needsNode } from "./launch/command.js";
import { requestLaunch } from "./launch.js";
import type { LaunchSettings } from "./launch-options.js";
import { chooseNode } from "./node/choose.js";
import { ensureTree } from "./store/ensure.js";
import { findTree } from "./store/find.js";
import { chooseTreeSpec } from "./tree-spec.js";

/** With an executor, the tree is for that executor's platform. */
export type InstallOptions = CallOptions & ExecutorSettings & Pick<LaunchSettings, "executor">;

export interface Installed {
  readonly id: string;
  readonly package: string;
  readonly version: string;
  /** The folder that holds `node_modules`. */
  readonly path: string;
  readonly alreadyInstalled: boolean;
}

/** Puts the effective version in the store. The agent's native CLI need not be there yet. */
export async function install(agent: AgentReference, given: InstallOptions, caller: Context): Promise<Installed> {
  const { request, context } = await requestLaunch(agent, given, caller);
  const { descriptor } = request;
  const { id, name, adapter } = descriptor;
  const executor = await chooseExecutor(request.options);
  const target = await executor.inspect({ descriptor: { ...descriptor, native: undefined }, limits: {} }, context);
  const spec = await chooseTreeSpec(descriptor, request.options.version, target.platform, context);
  if (!spec) {
    const message = `${name} has no adapter to install: it runs your own \`${descriptor.native?.command}\``;
    throw new AgentError({ code: "UNSUPPORTED", message, hint: installHint(descriptor) });
  }
  const before = findTree(spec, context);
  const tree = await ensureTree(spec, context);
  if (tree.path !== before?.path) await (await import("./maintenance/tidy.js")).afterInstall(descriptor, spec, context);
  if (needsNode(descriptor, tree, "acp")) {
    // The tree is worth having even so: for another executor, or once there is a Node.
    await chooseNode({ id, name, ranges: [tree.node, adapter?.node] }, target, context).catch((error) =>
      warn(context, messageOf(error)),
    );
  }
  return {
    id,
    package: spec.package,
    version: spec.version,
    path: tree.path,
    alreadyInstalled: before?.path === tree.path,
  };
}
