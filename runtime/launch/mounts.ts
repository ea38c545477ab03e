import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { isWithin } from "../../base/files.js";
import type { Mount } from "../executors/plan.js";
import type { MountOption } from "../launch-options.js";
import { linkedRepository } from "./git-mounts.js";

/** What a confined agent sees of the user's files: the workspace, its repository, and what was asked for. */
export function userMounts(workspace: string | undefined, asked: readonly MountOption[], context: Context): Mount[] {
  const same = (path: string | undefined, role: Mount["role"]): Mount[] =>
    path ? [{ source: path, target: path, writable: true, role }] : [];
  const mounts = [
    ...same(workspace, "workspace"),
    ...same(workspace && linkedRepository(workspace), "git"),
    ...asked.map((mount) => extraMount(mount, context)),
  ];
  for (const mount of mounts) requireApart(mount, context);
  return mounts;
}

function extraMount({ source, target, writable = false }: MountOption, { cwd }: Context): Mount {
  const path = resolve(cwd, source);
  const problem = !existsSync(path)
    ? `${path} does not exist`
    : target && !posix.isAbsolute(target) && `${target} is not an absolute path`;
  if (problem)
    throw new AgentError({
      code: "USAGE",
      message: `Cannot mount: ${problem}`,
      hint: "Use `--mount <source>[:<target>][:rw]`",
    });
  return { source: realpathSync(path), target: posix.resolve(target ?? path), writable, role: "extra" };
}

function requireApart({ source, role }: Mount, { userHome, dirs }: Context): void {
  const state = Object.values(dirs).map(realPath);
  const problem = isWithin(realPath(userHome), source)
    ? "holds your real home"
    : state.some((folder) => isWithin(folder, source) || isWithin(source, folder)) && "holds kandev-agent's own state";
  if (!problem) return;
  throw new AgentError({
    code: "UNSAFE_WORKSPACE",
    message: `The ${role === "workspace" ? role : "mount"} ${source} ${problem}, which the agent must not see`,
    hint: role === "extra" ? "Mount only the folder that the agent needs" : "Name a project's own folder with `--cwd`",
  });
}

/** Resolves links in as much of the path as exists. */
function realPath(path: string): string {
  return existsSync(path) || path === dirname(path)
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));
}
