import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { executablesNamed, pathFolders } from "../../agents/discovery/search.js";
import { systemVariables, toolchainRoots } from "../../agents/discovery/toolchains.js";
import { managedNodes } from "../../agents/discovery/version-managers.js";
import { cached } from "../../base/cached.js";
import { capture } from "../../base/capture.js";
import type { Context, Program } from "../../base/context.js";
import { fileFingerprint } from "../../base/files.js";

/** The machine's other Nodes: those on PATH, then those of version managers. Each is asked only when it is reached. */
export async function* installedNodes(context: Context): AsyncGenerator<Program> {
  for (const path of executablesNamed("node", pathFolders(context), context)) {
    if (realpathSync(path) === context.node.path) continue;
    const node = await cached(`node ${path}`, fileFingerprint(path), () => ask(path, context), context);
    if (node && existsSync(node.path)) yield node;
  }
  for (const { version, bin } of managedNodes(context)) {
    for (const path of executablesNamed("node", [bin], context)) yield { path, version };
  }
}

/** A shim's answer names the real binary, which works whatever HOME is. */
async function ask(path: string, context: Context): Promise<Program | undefined> {
  const env = { ...systemVariables(context), ...toolchainRoots(context) };
  const script = "process.versions.node + ' ' + process.execPath";
  const { stdout } = await capture([path, "-p", script], { env, cwd: join(path, ".."), timeoutMs: 5000 });
  const [, version, real] = /^(\d+\.\d+\.\d+) (.+)/.exec(stdout) ?? [];
  return version && real ? { path: real, version } : undefined;
}
