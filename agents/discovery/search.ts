import { accessSync, constants, existsSync, statSync } from "node:fs";
import { extname, isAbsolute, join } from "node:path";
import type { Context } from "../../base/context.js";
import { managedNodes } from "./version-managers.js";

const USER_FOLDERS = [".local/bin", "bin", ".npm-global/bin", ".bun/bin", ".cargo/bin", ".volta/bin"];
const SYSTEM_FOLDERS = ["/usr/local/bin", "/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin"];

/** PATH without what a project controls: relative entries, and the `node_modules/.bin` that npm puts first. */
export function pathFolders({ env, os }: Context): string[] {
  return (env.PATH ?? "")
    .split(os === "win32" ? ";" : ":")
    .filter((folder) => isAbsolute(folder) && !/node_modules[/\\]\.bin[/\\]?$/.test(folder));
}

/** PATH, then the places that a service's or a desktop app's short PATH leaves out. */
export function searchFolders(context: Context, own: readonly string[] = []): string[] {
  const inHome = [...own, ...USER_FOLDERS].map((folder) => join(context.userHome, folder));
  const system = context.os === "win32" ? [] : SYSTEM_FOLDERS;
  return [...new Set([...pathFolders(context), ...inHome, ...managedNodes(context).map(({ bin }) => bin), ...system])];
}

/** Every executable of that name, in the folders' order. The `which` package would load `node:fs/promises`. */
export function executablesNamed(command: string, folders: readonly string[], { env, os }: Context): string[] {
  const extensions = os === "win32" ? (env.PATHEXT ?? ".EXE;.CMD;.BAT").toLowerCase().split(";") : [""];
  const names = extensions.includes(extname(command).toLowerCase())
    ? [command]
    : extensions.map((end) => command + end);
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).filter(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    // Most folders are misses, and this first test is the only one that is cheap for a miss.
    if (!existsSync(path)) return false;
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
