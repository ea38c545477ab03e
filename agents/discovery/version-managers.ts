import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../base/context.js";

export interface ManagedNode {
  readonly version: string;
  /** Holds `node`, and the bins of packages that were installed globally with it. */
  readonly bin: string;
}

/** The Nodes that nvm, fnm, volta, mise and asdf have installed, newest first. */
export function managedNodes({ env, os, userHome }: Context): ManagedNode[] {
  const data = env.XDG_DATA_HOME || join(userHome, ".local/share");
  const fnmRoots = [
    env.FNM_DIR,
    join(data, "fnm"),
    join(userHome, ".fnm"),
    join(userHome, "Library/Application Support/fnm"),
  ];
  const layouts: (readonly [root: string | undefined, versions: string, inner?: string])[] = [
    [env.NVM_DIR || join(userHome, ".nvm"), "versions/node"],
    [env.NVM_HOME, ""],
    ...[...fnmRoots, env.APPDATA && join(env.APPDATA, "fnm")].map(
      (root) => [root, "node-versions", "installation"] as const,
    ),
    [env.VOLTA_HOME || join(userHome, ".volta"), "tools/image/node"],
    [env.MISE_DATA_DIR || join(data, "mise"), "installs/node"],
    [env.ASDF_DATA_DIR || join(userHome, ".asdf"), "installs/nodejs"],
  ];
  return layouts
    .flatMap(([root, versions, inner = ""]) =>
      (root ? versionFolders(join(root, versions)) : []).map((name) => ({
        version: name.replace("v", ""),
        bin: join(root ?? "", versions, name, inner, os === "win32" ? "" : "bin"),
      })),
    )
    .sort((a, b) => rank(b.version) - rank(a.version));
}

function versionFolders(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).filter((name) => /^v?\d+\.\d+\.\d+$/.test(name)) : [];
  } catch {
    return [];
  }
}

function rank(version: string): number {
  return version.split(".").reduce((sum, part) => sum * 1000 + Number(part), 0);
}
