import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import type { Context } from "../../../base/context.js";
import type { FileSeed, ValueSeed } from "../seed.js";
import { readUsersCopy } from "../user-files.js";
import type { Login } from "./logins.js";

/** The copies that give a home the user's logins. */
export function loginSeeds(
  descriptor: AgentDescriptor,
  logins: readonly Login[],
  context: Context,
): { files: FileSeed[]; values: ValueSeed[] } {
  const files = logins.filter(({ entry }) => !entry).map(({ path, value }) => ({ path, base64: String(value) }));
  const companions = (files.length > 0 ? (descriptor.credentials?.files ?? []) : []).flatMap(({ path, companion }) => {
    const theirs = companion && readUsersCopy(descriptor, path, context);
    return theirs ? [{ path, base64: theirs.bytes.toString("base64") }] : [];
  });
  return {
    files: [...files, ...companions],
    values: logins.filter(({ entry }) => entry).map(({ path, entry, value }) => ({ path, key: [entry], value })),
  };
}
