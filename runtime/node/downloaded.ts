import { basename, join } from "node:path";
import compare from "semver/functions/rcompare.js";
import { cached } from "../../base/cached.js";
import { capture } from "../../base/capture.js";
import type { Context, Program } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { type Platform, platformName } from "../../base/platform.js";
import { ensureTree } from "../store/ensure.js";
import { childrenOf } from "../store/folders.js";
import { storeFolder } from "../store/layout.js";
import { readPublished } from "../store/receipt.js";
import type { Tree, TreeSpec } from "../store/tree.js";

/** With a capital, so that no agent's archive can pass for a Node. */
export const NODE_PACKAGE = "Node.js";

/** `spec` names the tree of one that we downloaded. */
export type FoundNode = Program & { readonly spec?: TreeSpec };

export function isNodeTree({ source, package: name }: TreeSpec): boolean {
  return source === "archive" && name === NODE_PACKAGE;
}

/** The Nodes in the store, damaged or not, newest first. */
export function downloadedNodes(platform: Platform, context: Context): FoundNode[] {
  return childrenOf(storeFolder(context))
    .filter((entry) => basename(entry).startsWith(`${NODE_PACKAGE}@`))
    .flatMap((entry) => readPublished(entry) ?? [])
    .filter(({ spec }) => isNodeTree(spec) && platformName(spec.platform) === platformName(platform))
    .map(nodeIn)
    .sort((a, b) => compare(a.version, b.version));
}

/** Installs or repairs the tree if need be. A build can be intact and still too new for this system's libraries. */
export async function ensureNode(spec: TreeSpec, context: Context): Promise<Program & { readonly tree: Tree }> {
  const tree = await ensureTree(spec, context);
  const { path, version } = nodeIn(tree);
  const tryOut = async (): Promise<Program> => {
    const { exitCode, stderr } = await capture([path, "--version"], { env: {}, timeoutMs: 30_000 });
    if (exitCode === 0) return { path, version };
    const message = `Node ${version} does not run on this system: ${stderr.trim().split("\n", 1)[0]}`;
    throw new AgentError({ code: "INCOMPATIBLE_SYSTEM", message, hint: "Add `--executor docker`" });
  };
  return { ...(await cached(`node ${path}`, tree.digest, tryOut, context)), tree };
}

function nodeIn({ path, programs, spec }: Tree): FoundNode {
  return { path: join(path, programs.main?.file ?? ""), version: spec.version, spec };
}
