import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { cached } from "../../base/cached.js";
import { type Captured, capture } from "../../base/capture.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { fileFingerprint, randomId } from "../../base/files.js";
import { removeTree } from "../../base/remove.js";
import type { AgentDescriptor } from "../schema/descriptor.js";
import { installHint, judgeCheck, type NativeCli, nativeMissing } from "./native-check.js";
import { executablesNamed, searchFolders } from "./search.js";
import { systemVariables, toolchainRoots } from "./toolchains.js";

const CHECK_SECONDS = 5;

/** Finds the descriptor's native CLI on this machine, or says why not: missing, another program, or too slow. */
export async function findNative(
  descriptor: AgentDescriptor,
  context: Context,
  explicitPath?: string,
): Promise<NativeCli> {
  const { command = "", folders, siblings, env = "" } = descriptor.native ?? {};
  const named = explicitPath ?? context.env[env];
  const searched = named ? [] : searchFolders(context, folders);
  const candidates = named
    ? executablesNamed(resolve(context.cwd, named), [""], context)
    : executablesNamed(command, searched, context);

  const refusals: string[] = [];
  const reals = candidates.map((path) => realpathSync(path));
  for (const path of candidates.filter((_, index) => reals.indexOf(reals[index] ?? "") === index)) {
    if (siblings && !siblings.some((name) => executablesNamed(name, [dirname(realpathSync(path))], context)[0])) {
      refusals.push(`${path} has no \`${siblings[0]}\` beside it`);
      continue;
    }
    const found = await check(descriptor, path, refusals, context);
    if (found) return found;
  }
  if (refusals.length > 0) {
    throw nativeMissing(descriptor, `is another program here: ${refusals.join("; ")}`, undefined, "wrong_program");
  }
  if (named) throw nativeMissing(descriptor, `is not an executable at ${named}`, "Correct the path");
  throw nativeMissing(descriptor, `is in none of: ${searched.filter(existsSync).join(", ")}`);
}

async function check(
  descriptor: AgentDescriptor,
  path: string,
  refusals: string[],
  context: Context,
): Promise<NativeCli | undefined> {
  const { check: asked, launcher } = descriptor.native ?? {};
  if (!asked) return { path, version: null };
  const real = realpathSync(path);
  // A launcher script or a version manager's shim stays the same when the program behind it changes.
  const watched = [real, dirname(real), ...(launcher ? [join(dirname(real), launcher.versionFile)] : [])];
  const fingerprint = `${JSON.stringify(asked)} ${fileFingerprint(...watched)} ${new Date().getDate()}`;
  const seconds = asked.timeoutSeconds ?? CHECK_SECONDS;
  const ask = async (): Promise<NativeCli | undefined> => {
    const { exitCode, stdout, stderr, timedOut } = await runAside(descriptor, [path, ...asked.args], seconds, context);
    const shown = `\`${[path, ...asked.args].join(" ")}\``;
    if (timedOut) {
      const hint = `Run it yourself to see what it waits for, or reinstall it. ${installHint(descriptor)}`;
      const message = `${shown} timed out after ${seconds} s`;
      throw new AgentError({ code: "NATIVE_CLI_TIMEOUT", message, hint, details: { state: "timed_out", path } });
    }
    const output = `${stdout}\n${stderr}`.trim();
    const found = judgeCheck(descriptor, { path, exitCode, output });
    const said = JSON.stringify(output.split("\n", 1)[0]?.slice(0, 80));
    if (!found) refusals.push(`${shown} ${exitCode === 0 ? "" : `exited with ${exitCode} and `}said ${said}`);
    return found;
  };
  return cached(`native ${descriptor.id} ${path}`, fingerprint, ask, context);
}

/** Even `--version` may write to a home, so it gets an empty one, and no secrets. */
async function runAside(
  descriptor: AgentDescriptor,
  argv: [string, ...string[]],
  seconds: number,
  context: Context,
): Promise<Captured> {
  const home = join(context.dirs.homes, ".tmp", randomId());
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const own = { HOME: home, USERPROFILE: home, TMPDIR: home, ...descriptor.env?.set };
  const env = { ...systemVariables(context), ...toolchainRoots(context), ...own };
  try {
    return await capture(argv, { env, cwd: home, timeoutMs: seconds * 1000, signal: context.signal });
  } finally {
    removeTree(home);
  }
}
