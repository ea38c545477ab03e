import { posix } from "node:path";
import { AgentError } from "../../../base/errors.js";

/** Most names pass this, and need no further look. */
const SUSPECT = /^\/|^[A-Za-z]:|(?:^|\/)\.{1,2}(?:\/|$)|\/\/|\/$|[\\\0]/;

export function unsafe(what: string, problem: string): AgentError {
  const hint = "Do not use this version, and tell its publisher";
  return new AgentError({ code: "UNSAFE_ARCHIVE", message: `The archive of ${what} ${problem}`, hint });
}

/** An entry's name as a plain relative path; empty for the archive's own root. */
export function entryPath(name: string, what: string): string {
  if (!SUSPECT.test(name)) return name;
  const parts = name.split(/[/\\]/);
  if (/^[/\\]|^[A-Za-z]:|\0/.test(name) || parts.includes("..")) {
    throw unsafe(what, `has an entry that leaves its folder: ${JSON.stringify(name)}`);
  }
  return parts.filter((part) => part !== "" && part !== ".").join("/");
}

/**
 * A link's target with `..` only at its start. No link lies below another, so a target that stays inside on paper
 * does so on disk too, however links are chained.
 */
export function linkTarget(path: string, target: string, what: string): string {
  const normal = posix.normalize(target.replaceAll("\\", "/"));
  const reached = posix.join(posix.dirname(path), normal);
  if (/^\/|^[A-Za-z]:|\0/.test(normal) || /^\.\.(\/|$)/.test(reached)) {
    throw unsafe(what, `has a link that leaves its folder: ${JSON.stringify(path)} to ${JSON.stringify(target)}`);
  }
  return normal;
}
