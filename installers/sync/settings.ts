import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { type Document, isDocument, setValueAt, valueAt } from "../../base/key-path.js";
import { formatDocument, parseDocument } from "../../runtime/home/documents.js";
import { removeInHome, writeInHome } from "../../runtime/home/home-files.js";
import { markOf, readHomeRecord, seedKey, writeHomeRecord } from "../../runtime/home/record.js";
import { lookInHome, type Syncing } from "./file.js";
import { decide, remember, type SyncChange } from "./marks.js";

type Key = readonly string[];

/** The keys of a file that a launch looks after, each with whether it takes the user's value. */
export function launchKeys({ settings = [], credentials }: AgentDescriptor, path: string): Map<string, boolean> {
  const files = settings.filter((file) => file.path === path);
  const ours = [
    ...files.map(({ defaults }) => defaults),
    ...(credentials?.keys ?? []).map((key) => key.with?.settings?.[path]),
  ].flatMap((values) => Object.keys(values ?? {}));
  const theirs = files.flatMap(({ follow = [], enforce = [] }) => [...follow, ...enforce]);
  return new Map([...ours, ...theirs].map((name) => [seedKey(path, name.split(".")), theirs.includes(name)]));
}

/** Merges a settings file key by key, since launches, add-ons and the agent all write to it. */
export async function syncSettings(
  path: string,
  theirs: { readonly bytes?: Buffer; readonly document: Document },
  launches: ReadonlyMap<string, boolean>,
  { home, marks, dryRun }: Syncing,
): Promise<SyncChange[]> {
  const present = lookInHome(home, path)?.bytes;
  const document = present ? await parseDocument(present, path).catch(() => undefined) : {};
  if (!document) return [{ path, action: "kept" }];
  const before = JSON.stringify(document);
  const wanted = new Map(
    leaves(theirs.document, [], (key) => launches.has(seedKey(path, key))).map(([key, value]) => [
      seedKey(path, key),
      value,
    ]),
  );
  const prefix = `${seedKey(path).slice(0, -1)},`;
  const gone = [...marks.keys()].filter((id) => id.startsWith(prefix) && !wanted.has(id));

  const changes: SyncChange[] = [];
  const decided: Parameters<typeof remember>[] = [];
  const handedOver: Record<string, string> = {};
  for (const id of [...gone, ...wanted.keys()]) {
    const key: Key = JSON.parse(id).slice(1);
    const [has, wants] = [markOf(valueAt(document, key)), markOf(wanted.get(id))];
    const isLaunches = launches.has(id);
    if (isLaunches && (has || !wants || !launches.get(id))) continue;
    // Taking a key out of the home's file is a change like any other.
    const takenOut = !has && wants && ((present && marks.has(id)) || isBlocked(document, key));
    const action = takenOut ? "kept" : decide(has, wants, marks.get(id));
    if (action !== "kept" && action !== "unchanged") setValueAt(document, key, wanted.get(id));
    if (!isLaunches) decided.push([marks, id, action, wants]);
    else if (wants && action === "added") handedOver[id] = wants;
    if (has || wants) changes.push({ path, key: key.join("."), action });
  }

  const after = JSON.stringify(document);
  if (!dryRun && after !== before) {
    // With its mark, such a key goes on following the user's at every launch.
    const record = Object.keys(handedOver).length > 0 && readHomeRecord(home);
    if (record) writeHomeRecord(home, { ...record, copied: { ...record.copied, ...handedOver } });
    const verbatim = after === JSON.stringify(theirs.document);
    if (verbatim && !theirs.bytes) removeInHome(home, path);
    else writeInHome(home, path, (verbatim && theirs.bytes) || (await formatDocument(document, path)));
  }
  for (const outcome of decided) remember(...outcome);
  return changes;
}

function leaves(document: Document, above: Key, isWhole: (key: Key) => boolean): [Key, unknown][] {
  return Object.entries(document).flatMap(([name, value]): [Key, unknown][] => {
    const key = [...above, name];
    const divisible = isDocument(value) && Object.keys(value).length > 0 && !isWhole(key);
    return divisible ? leaves(value, key, isWhole) : [[key, value]];
  });
}

/** Whether the home has a plain value where the key needs an object. */
function isBlocked(document: Document, key: Key): boolean {
  return key.some((_, length) => {
    const outer = valueAt(document, key.slice(0, length));
    return outer !== undefined && !isDocument(outer);
  });
}
