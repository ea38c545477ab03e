import { lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathFolders } from "../../../agents/discovery/search.js";
import { toolchainRoots } from "../../../agents/discovery/toolchains.js";
import type { Context } from "../../../base/context.js";
import { realPath } from "./view.js";

const PROGRAM_FOLDER = /^\.?(s?bin|shims|condabin)$/;

/** The rest of an installation, beside its `bin`. Not the folder around them: Cargo keeps its token there. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "share", "ssl", "Cellar", "opt", "pyvenv.cfg"];

/** Where the links in ~/.local/bin and the like lead. */
const IN_HOME = [
  ".local/lib",
  ".local/share/uv/python",
  ".local/share/uv/tools",
  ".local/share/pipx/venvs",
  ".local/pipx/venvs",
  ".bun/install/global",
];

/** The caller's own tools: version managers' roots, and the installations whose `bin` is on PATH. */
export function toolchainPaths(context: Context): string[] {
  const onPath = pathFolders(context).flatMap((folder) => installationOf(folder, context));
  const inHome = IN_HOME.map((path) => join(context.userHome, path));
  // That one lies in a project, where an agent could have replaced it with a link. Its `bin` is on PATH.
  const { VIRTUAL_ENV: _, ...roots } = toolchainRoots(context);
  return [...Object.values(roots), ...onPath, ...inHome];
}

/** A folder of programs, with what they load. Any other folder gives nothing. */
export function installationOf(bin: string, { userHome }: Context): string[] {
  if (!PROGRAM_FOLDER.test(basename(realPath(bin) ?? ""))) return [];
  const prefix = dirname(bin);
  // There `share` and its like hold the user's data.
  const real = realPath(prefix) ?? prefix;
  if (real === realPath(userHome) || real === "/" || [prefix, real].some((path) => path.endsWith("/.local")))
    return [bin];
  // A project's `bin` can be on PATH, and an agent that once worked there may have left a link named `lib`.
  const isReal = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === false;
  return [bin, ...BESIDE_BIN.map((name) => join(prefix, name)).filter(isReal)];
}
