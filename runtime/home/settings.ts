import { readdirSync, statSync } from "node:fs";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { valueAt } from "../../base/key-path.js";
import { readUserFile } from "../../base/user-json.js";
import { parseDocument } from "./documents.js";
import type { FileSeed, ValueSeed } from "./seed.js";
import { readUsersCopy, userPath } from "./user-files.js";

const DEEPEST_RULES = 8;

/** The user's settings that decide the provider, the payer and what is forbidden, and our defaults. */
export async function settingSeeds(
  descriptor: AgentDescriptor,
  context: Context,
  defaultsOnly: boolean,
): Promise<ValueSeed[]> {
  const seeds: ValueSeed[] = [];
  for (const { path, follow = [], enforce = [], defaults = {} } of descriptor.settings ?? []) {
    seeds.push(...valueSeeds(path, defaults));
    const theirs = defaultsOnly ? undefined : readUsersCopy(descriptor, path, context);
    if (!theirs) continue;
    // A file that cannot be read stops the launch: going on would drop the user's deny rules.
    const document = await parseDocument(theirs.bytes, theirs.path);
    for (const name of [...follow, ...enforce]) {
      const key = name.split(".");
      const value = valueAt(document, key);
      if (value !== undefined) seeds.push({ path, key, value, enforced: enforce.includes(name) });
    }
  }
  return seeds;
}

export function valueSeeds(path: string, values: Readonly<Record<string, unknown>>): ValueSeed[] {
  return Object.entries(values).map(([name, value]) => ({ path, key: name.split("."), value }));
}

export function ruleSeeds(descriptor: AgentDescriptor, context: Context): FileSeed[] {
  const collect = (path: string, source: string, depth: number): FileSeed[] => {
    const stat = statSync(source, { throwIfNoEntry: false });
    if (stat?.isFile()) return [{ path, base64: readUserFile(source, "rule file").toString("base64"), enforced: true }];
    if (!stat?.isDirectory()) return [];
    if (depth > DEEPEST_RULES) {
      const message = `The rules at ${source} are more than ${DEEPEST_RULES} folders deep`;
      throw new AgentError({ code: "LIMIT_EXCEEDED", message, hint: "Look for a link that leads in a circle" });
    }
    return readdirSync(source).flatMap((name) => collect(`${path}/${name}`, `${source}/${name}`, depth + 1));
  };
  return (descriptor.rules ?? []).flatMap((path) => collect(path, userPath(descriptor, path, context), 0));
}
