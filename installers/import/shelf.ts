import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { builtInNamed, descriptorFolder, loadCatalog, namesOf } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { writeAtomically } from "../../base/files.js";
import { shortHash } from "../../base/short-hash.js";
import { readState, type StateKind, writeState } from "../../base/state-file.js";
import { unlessCorrupt } from "../../runtime/store/receipt.js";

export interface Placement {
  readonly status: "added" | "updated" | "unchanged" | "skipped";
  readonly reason: string | null;
  readonly path: string | null;
}

/** Marks of what we wrote. A file without its mark is the user's, whoever made it first. */
const importRecord: StateKind<string[]> = {
  what: "import record",
  remedy: "Delete it",
  parse: ({ marks }) => (Array.isArray(marks) ? marks : undefined),
};

/** Returns the function that puts one descriptor among the user's. */
export async function openShelf(dryRun: boolean, context: Context): Promise<(agent: AgentDescriptor) => Placement> {
  const folder = descriptorFolder(context);
  const { agents, problems } = await loadCatalog(context);
  const owners = new Map(agents.flatMap((agent) => namesOf(agent).map((name) => [name, agent.id] as const)));
  for (const { id } of agents) owners.set(id, id);
  const unreadable = new Set(problems.map(({ file }) => file.toLowerCase()));
  const skipped = (reason: string): Placement => ({ status: "skipped", reason, path: null });

  return (descriptor) => {
    const { id, name } = descriptor;
    const builtIn = builtInNamed(id);
    if (builtIn) return skipped(`\`${builtIn.id}\` is built in`);
    const path = join(folder, `${id}.json`);
    const record = join(folder, ".imported", `${id}.json`);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const present = stats?.isFile() ? readFileSync(path, "utf8") : undefined;
    const marks = unlessCorrupt(() => readState(record, importRecord)) ?? [];
    const ours = present !== undefined && marks.includes(shortHash(present));
    if (!ours && (stats || unreadable.has(path.toLowerCase()))) return skipped(`${path} was written or edited by hand`);
    if (!ours && owners.has(id)) return skipped(`\`${id}\` already names the agent \`${owners.get(id)}\``);

    // A name that two agents share would find neither.
    const unique = (owners.get(name.toLowerCase()) ?? id) === id ? name : id;
    owners.set(unique.toLowerCase(), id);
    const text = `${JSON.stringify({ ...descriptor, name: unique }, null, 2)}\n`;
    if (text === present) return { status: "unchanged", reason: null, path };
    if (!dryRun) {
      // Both marks, and first, so that the file is known as ours wherever we are killed.
      writeState(record, { marks: [text, present ?? text].map(shortHash) });
      writeAtomically(path, text);
    }
    return { status: ours ? "updated" : "added", reason: null, path };
  };
}
