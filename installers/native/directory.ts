import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathFolders } from "../../agents/discovery/search.js";
import { toolchainRoots } from "../../agents/discovery/toolchains.js";
import type { Context } from "../../base/context.js";
import { isWithin } from "../../base/files.js";
import { installFailed } from "./recipe.js";

const MAKE_ONE =
  'Run `mkdir -p ~/.local/bin && export PATH="$HOME/.local/bin:$PATH"`, and try again. `--directory <dir>` replaces a broken copy';

/** An existing, writable, absolute folder on PATH. `present` is the copy that discovery finds now. */
export function chooseDirectory(command: string, present: string | undefined, context: Context): string {
  const onPath = pathFolders(context).map((folder) => resolve(folder));
  const current = present ? onPath.indexOf(dirname(present)) : -1;
  // Behind the present copy a new one would never be found. And a namesake is not ours to overwrite.
  const usable = (current < 0 ? onPath : onPath.slice(0, current + 1))
    .filter(isWritableFolder)
    .filter((folder) => folder === onPath[current] || !lstatSync(join(folder, command), { throwIfNoEntry: false }));
  const usual = [onPath[current], join(context.userHome, ".local/bin"), join(context.userHome, "bin")];
  // What lies in a virtual environment or a version manager's folder is gone after the next switch,
  // and root's `sbin` is not on other users' PATH.
  const passing = Object.values(toolchainRoots(context));
  const chosen =
    usual.find((folder) => folder && usable.includes(folder)) ??
    usable.find((folder) => basename(folder) !== "sbin" && !passing.some((root) => isWithin(folder, root))) ??
    usable[0];
  if (chosen) return chosen;
  const where = current < 0 ? `and free of another \`${command}\`` : `and comes before ${present}`;
  throw installFailed(`No folder on PATH is writable ${where}`, MAKE_ONE);
}

export function checkDirectory(asked: string, context: Context): string {
  const folder = resolve(context.cwd, asked);
  const onPath = pathFolders(context).some((entry) => resolve(entry) === folder);
  if (onPath && isWritableFolder(folder)) return folder;
  throw installFailed(`${folder} is not ${onPath ? "a writable folder" : "on PATH"}`, "Name a writable folder on PATH");
}

export function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.W_OK | constants.X_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
