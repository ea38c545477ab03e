import { mkdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { announce, type Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { hostPlatform, type Platform, platformName } from "../../../base/platform.js";
import { removeTree } from "../../../base/remove.js";
import { treePath } from "../layout.js";
import type { Wanted } from "../lock/select.js";

const EVENTS = ["preinstall", "install", "postinstall"];
const TIME_LIMIT_MS = 10 * 60_000;

/** Runs the install scripts of these packages, with a scratch home and none of the user's variables. */
export async function runScripts(
  packages: readonly Wanted[],
  build: string,
  platform: Platform,
  context: Context,
): Promise<void> {
  const home = join(build, "scratch");
  mkdirSync(home, { mode: 0o700 });
  // Dependencies come after their dependents in the list.
  for (const { name, version, location } of packages.toReversed()) {
    const cwd = join(treePath(build), location);
    const { scripts } = JSON.parse(new TextDecoder().decode(readFileSync(join(cwd, "package.json"))));
    for (const event of EVENTS.filter((one) => typeof scripts?.[one] === "string")) {
      const what = `the ${event} script of ${name}@${version}`;
      requireHost(platform, what, context);
      announce(context, `Running ${what}`);
      const bins = [cwd, treePath(build)].map((folder) => join(folder, "node_modules", ".bin"));
      const env = {
        PATH: [dirname(context.node.path), ...bins, context.env.PATH ?? "/usr/bin:/bin"].join(delimiter),
        ...Object.fromEntries(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"].map((variable) => [variable, home])),
        SYSTEMROOT: context.env.SYSTEMROOT,
        npm_lifecycle_event: event,
        npm_package_name: name,
        npm_package_version: version,
      };
      await runScript(scripts[event], what, cwd, env, context);
    }
  }
  removeTree(home);
}

async function runScript(
  script: string,
  what: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
  { os, signal }: Context,
): Promise<void> {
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
      `Running ${what} ${timedOut ? "took too long" : `failed with code ${exitCode}`}\n${all.slice(-2000)}`.trim(),
    hint: "Use another version, or take the package out of the descriptor's `adapter.scripts`",
  });
}

function requireHost(platform: Platform, what: string, context: Context): void {
  const [host, target] = [hostPlatform(context), platform].map(platformName);
  if (host === target) return;
  const message = `Running ${what} here would build for ${host}, and the target is ${target}`;
  throw new AgentError({ code: "UNSUPPORTED", message, hint: "Use an executor of this machine's platform" });
}
