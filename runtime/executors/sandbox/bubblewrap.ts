import { existsSync, readFileSync } from "node:fs";
import { executablesNamed, pathFolders } from "../../../agents/discovery/search.js";
import { cached } from "../../../base/cached.js";
import { capture } from "../../../base/capture.js";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { fileFingerprint } from "../../../base/files.js";

export interface Bubblewrap {
  readonly path: string;
  /** Whether it can forbid namespaces inside: not before 0.8, and not when it is setuid. */
  readonly forbidsNesting: boolean;
}

/** Started by root, bubblewrap keeps every capability unless told otherwise. */
export const ISOLATE = ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"];
export const FORBID_NESTING = ["--unshare-user", "--disable-userns"];

/** Kernel settings that deny user namespaces: the name, the value that denies, and the one that allows. */
const SWITCHES = [
  ["kernel.unprivileged_userns_clone", "0", "1"],
  ["user.max_user_namespaces", "0", "15000"],
  ["kernel.apparmor_restrict_unprivileged_userns", "1", "0"],
] as const;

const ELSE = "use `--executor docker` or `--executor podman`";

/** Finds bubblewrap and tries it, since being installed says little. A success is remembered. */
export function findBubblewrap(context: Context): Promise<Bubblewrap> {
  if (context.os !== "linux") throw unavailable("The sandbox needs Linux", `On this system ${ELSE}`);
  const [path] = executablesNamed("bwrap", pathFolders(context), context);
  if (!path) {
    const hint = "Install it, for instance with `sudo apt-get install bubblewrap` or `sudo dnf install bubblewrap`";
    throw unavailable("The sandbox needs bubblewrap, and there is no `bwrap` on PATH", hint);
  }
  // A container that shares our cache has another root folder, and may have other rules.
  const facts = [fileFingerprint(path, "/"), context.user?.uid, kernelSetting("kernel.random.boot_id")];
  const fingerprint = [...facts, ...SWITCHES.map(([name]) => kernelSetting(name))].join(" ");
  return cached(`bubblewrap ${path}`, fingerprint, () => tryOut(path), context);
}

async function tryOut(path: string): Promise<Bubblewrap> {
  const rest = [...ISOLATE, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "/bin/sh", "-c", ":"];
  const options = { env: {}, timeoutMs: 30_000 };
  const strict = await capture([path, ...FORBID_NESTING, ...rest], options);
  const { exitCode, stderr } = strict.exitCode === 0 ? strict : await capture([path, ...rest], options);
  if (exitCode === 0) return { path, forbidsNesting: strict.exitCode === 0 };

  const failure = `${path} cannot make a sandbox here (${stderr.trim() || `exit code ${exitCode}`})`;
  const blocker = SWITCHES.find(([name, denies]) => kernelSetting(name) === denies);
  if (blocker) {
    const [name, denies, allows] = blocker;
    const hint = `Allow user namespaces with \`sudo sysctl -w ${name}=${allows}\`, or ${ELSE}`;
    throw unavailable(`${failure}: the system sets ${name}=${denies}`, hint);
  }
  if (existsSync("/.dockerenv") || existsSync("/run/.containerenv")) {
    const hint = "Start the container so that it allows user namespaces, or rely on it and use `--executor local`";
    throw unavailable(`${failure}: this is a container, and those deny new namespaces by default`, hint);
  }
  throw unavailable(failure, `It needs permission to create user namespaces. Allow that, or ${ELSE}`);
}

/** `undefined` for a setting that this kernel lacks, or shows only to root. */
export function kernelSetting(name: string): string | undefined {
  try {
    return readFileSync(`/proc/sys/${name.replaceAll(".", "/")}`, "utf8").trim();
  } catch {
    return undefined;
  }
}

function unavailable(message: string, hint: string): AgentError {
  return new AgentError({ code: "EXECUTOR_UNAVAILABLE", message, hint });
}
