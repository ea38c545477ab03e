import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, posix, sep } from "node:path";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError, hasCode, messageOf } from "../../base/errors.js";
import { ifPresent, isWithin } from "../../base/files.js";
import { MAX_FILE_BYTES } from "../../base/user-json.js";
import { userPath } from "../../runtime/home/user-files.js";

const MOST_ENTRIES = 50_000;

export interface PortableFile {
  /** Relative to the home, with forward slashes. */
  readonly path: string;
  readonly source: string;
  readonly executable: boolean;
  /** The descriptor names this very file, and not a folder around it. */
  readonly named: boolean;
}

export interface Portable {
  readonly files: PortableFile[];
  /** Files and folders that stay behind, each with the reason. */
  readonly skipped: Map<string, string>;
}

/** The user's files that `portable` names. Logins are never among them, and rules are a launch's to place. */
export function findPortable(descriptor: AgentDescriptor, context: Context): Portable {
  const { files, skipped }: Portable = { files: [], skipped: new Map() };
  const logins = (descriptor.credentials?.files ?? []).map(({ path }) => userPath(descriptor, path, context));
  const secret = new Set(logins.map((path) => ifPresent(() => realpathSync(path))));
  const seen = new Set([...(descriptor.rules ?? []), ...(descriptor.sessions ?? [])].map(normalPath));

  /** `above` holds the real path of each folder on the way down. Returns why the entry stays behind, if it does. */
  const take = (path: string, source: string, above: readonly string[]): string | undefined => {
    const real = realpathSync.native(source);
    const stats = statSync(real);
    if (secret.has(real)) return "it is a login";
    if (above.includes(real)) return "it is a link that leads in a circle";
    if (leavesItsSkill(path, real, above)) return "it is a link that leaves its folder";
    if (stats.isDirectory()) {
      const names = readdirSync(real).filter((name) => name !== ".git");
      for (const name of names.sort()) visit(`${path}/${name}`, join(real, name), [...above, real]);
    } else if (!stats.isFile() || path.includes("\\")) return "it is not a plain file with a portable name";
    else if (stats.size > MAX_FILE_BYTES) return `it has more than ${MAX_FILE_BYTES} bytes`;
    else files.push({ path, source: real, executable: (stats.mode & 0o100) !== 0, named: above.length === 0 });
    return undefined;
  };
  const visit = (path: string, source: string, above: readonly string[]): void => {
    if (seen.has(path)) return;
    if (seen.add(path).size > MOST_ENTRIES) throw tooMany(source);
    try {
      const reason = take(path, source, above);
      if (reason) skipped.set(path, reason);
    } catch (error) {
      if (error instanceof AgentError) throw error;
      if (above.length > 0 || !hasCode(error, "ENOENT", "ENOTDIR")) skipped.set(path, messageOf(error));
    }
  };
  for (const path of (descriptor.portable ?? []).map(normalPath)) visit(path, userPath(descriptor, path, context), []);
  return { files, skipped };
}

/**
 * A link in place of a skill is the user's own. One inside a skill may be its author's, and could name any private
 * file; it may leave only for the same path elsewhere, as the links of dotfile managers do.
 */
function leavesItsSkill(path: string, real: string, above: readonly string[]): boolean {
  if (above.length < 2 || above.some((folder) => isWithin(real, folder))) return false;
  return !real.endsWith(sep + join(...path.split("/").slice(-above.length - 1)));
}

function normalPath(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/")).replace(/\/$/, "");
}

function tooMany(source: string): AgentError {
  const message = `There are more than ${MOST_ENTRIES} portable files and folders, the last at ${source}`;
  return new AgentError({ code: "LIMIT_EXCEEDED", message, hint: "Look for a link to a large folder" });
}
