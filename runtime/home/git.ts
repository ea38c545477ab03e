import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { executablesNamed, pathFolders } from "../../agents/discovery/search.js";
import { capture } from "../../base/capture.js";
import type { Context } from "../../base/context.js";
import { readUserFile } from "../../base/user-json.js";
import type { TempFile } from "./seed.js";

// In no folder, since they may be written beside a running agent, which could make that folder a link.
export const GIT_CONFIG = ".gitconfig";
const GIT_IGNORE = ".gitignore-global";
const KEYS = "^(user\\.name|user\\.email|core\\.excludesfile)$";

export interface GitSettings {
  readonly name?: string;
  readonly email?: string;
  readonly ignore?: string;
}

/** The name and email that apply in the workspace, and the user's global ignore rules. */
export async function readGitSettings(workspace: string, context: Context): Promise<GitSettings> {
  const { env, userHome } = context;
  const [git] = executablesNamed("git", pathFolders(context), context);
  if (!git) return {};
  const { stdout } = await capture([git, "config", "-z", "--show-scope", "--get-regexp", KEYS], {
    env,
    cwd: workspace,
    timeoutMs: 5000,
  });
  const found: Record<string, string> = {};
  for (const [, scope = "", key = "", value = ""] of stdout.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)) {
    // An agent can edit the repository's own settings, and could name any file of the user's there.
    if (key !== "core.excludesfile" || scope === "global" || scope === "system") found[key] = value;
  }
  const usual = join(env.XDG_CONFIG_HOME || join(userHome, ".config"), "git", "ignore");
  const ignore = resolve(userHome, found["core.excludesfile"]?.replace(/^~\//, "") || usual);
  return {
    name: env.GIT_AUTHOR_NAME || found["user.name"],
    email: env.GIT_AUTHOR_EMAIL || found["user.email"] || env.EMAIL,
    ignore: existsSync(ignore) ? readUserFile(ignore, "ignore file").toString() : undefined,
  };
}

/** The launch's own global git config: launches that share a home may have different workspaces. */
export function gitFiles({ name, email, ignore }: GitSettings, inTemp: (path: string) => string): TempFile[] {
  const line = (key: string, value?: string): string =>
    value ? `\t${key} = "${value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n` : "";
  const sections = [
    `[include]\n${line("path", "~/.gitconfig")}`,
    `[user]\n${line("name", name)}${line("email", email)}`,
    `[core]\n${line("excludesFile", ignore && inTemp(GIT_IGNORE))}`,
  ];
  return [{ path: GIT_CONFIG, content: sections.join("") }, ...(ignore ? [{ path: GIT_IGNORE, content: ignore }] : [])];
}
