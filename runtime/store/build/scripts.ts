import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { announce, type Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { hostPlatform, type Platform, platformName } from "../../../base/platform.js";
import { redact } from "../../../base/redact.js";
import { removeTree } from "../../../base/remove.js";
import { parseUserJson, readUserFile } from "../../../base/user-json.js";
import { chooseNode } from "../../node/choose.js";
import { allAtOnce } from "../engines.js";
import { buildOf } from "../layout.js";
import type { Wanted } from "../lock/select.js";
import { scanTree } from "../scan.js";
import { scriptEnvironment } from "./script-environment.js";
import type { Writer } from "./writer.js";

const EVENTS = ["preinstall", "install", "postinstall"];
const TIME_LIMIT_MS = 10 * 60_000;

type Manifest = { readonly scripts?: Readonly<Record<string, unknown>> };

interface Step {
  readonly what: string;
  readonly script: string;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

/**
 * Runs the install scripts of these packages with a Node in `range`, and hashes what they leave. Returns the range that
 * the tree needs afterwards: a module that a script compiled loads only in that major version.
 */
export async function runScripts(
  packages: readonly Wanted[],
  writer: Writer,
  platform: Platform,
  range: string | undefined,
  context: Context,
): Promise<string | undefined> {
  // Dependencies come after their dependents in the list.
  const steps = packages.toReversed().flatMap((wanted) => stepsOf(wanted, writer.root));
  if (!steps[0]) return range;
  requireHost(platform, steps[0].what, context);
  const host = { node: context.node, runsHostPrograms: true, platform };
  const node = await chooseNode({ name: writer.what, ranges: [range] }, host, context);
  const home = join(buildOf(writer.root), "scratch");
  mkdirSync(home, { mode: 0o700 });
  for (const step of steps) {
    announce(context, `Running ${step.what}`);
    const bins = [step.cwd, writer.root].map((folder) => join(folder, "node_modules", ".bin"));
    await runScript({ ...step, env: { ...scriptEnvironment(home, bins, node, context), ...step.env } }, context);
  }
  removeTree(home);
  const files = await scanTree(writer.root, context.signal);
  const compiled = files.some(([path]) => path.endsWith(".node") && !writer.files.has(path));
  writer.files.clear();
  for (const file of files) writer.files.set(file[0], file);
  return compiled ? allAtOnce([range, `${Number.parseInt(node.version, 10)}.x`]) : range;
}

function stepsOf({ name, version, location }: Wanted, root: string): Step[] {
  const cwd = join(root, location);
  const { scripts } = (parseUserJson(readUserFile(join(cwd, "package.json"), "manifest"), `manifest of ${name}`) ??
    {}) as Manifest;
  const implied = existsSync(join(cwd, "binding.gyp")) && !scripts?.preinstall ? "node-gyp rebuild" : undefined;
  return EVENTS.flatMap((event) => {
    const script = scripts?.[event] ?? (event === "install" ? implied : undefined);
    const env = { npm_lifecycle_event: event, npm_package_name: name, npm_package_version: version };
    return typeof script === "string" ? [{ what: `the ${event} script of ${name}@${version}`, script, cwd, env }] : [];
  });
}

async function runScript({ what, script, cwd, env }: Step, { os, signal }: Context): Promise<void> {
  const options = { cwd, env, extendEnv: false, shell: true, stdin: "ignore", all: true, reject: false } as const;
  const child = execa(script, { ...options, detached: os !== "win32", timeout: TIME_LIMIT_MS, cancelSignal: signal });
  // What a script leaves running could edit the tree after it has been hashed.
  child.on("exit", () => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // Nothing was left.
    }
  });
  const { failed, exitCode, timedOut, all } = await child;
  if (!failed) return;
  throw new AgentError({
    code: "INSTALL_FAILED",
    message:
      `Running ${what} ${timedOut ? "took too long" : `failed with code ${exitCode}`}\n${redact(all).slice(-2000)}`.trim(),
    hint: "Use another version, or take the package out of the descriptor's `adapter.scripts`",
  });
}

function requireHost(platform: Platform, what: string, context: Context): void {
  const [host, target] = [hostPlatform(context), platform].map(platformName);
  if (host === target) return;
  const message = `Running ${what} here would build for ${host}, and the target is ${target}`;
  throw new AgentError({ code: "UNSUPPORTED", message, hint: "Use an executor of this machine's platform" });
}
