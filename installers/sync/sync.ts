import { setImmediate as breathe } from "node:timers/promises";
import { type AgentReference, findAgent } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { CallOptions, Context } from "../../base/context.js";
import { AgentError, hasCode, messageOf } from "../../base/errors.js";
import { readUserFile } from "../../base/user-json.js";
import { parseDocument } from "../../runtime/home/documents.js";
import { createHome } from "../../runtime/home/prepare.js";
import { findHome, type HomeOptions } from "../../runtime/homes.js";
import { type Syncing, syncFile } from "./file.js";
import { readMarks, type SyncChange, writeMarks } from "./marks.js";
import { findPortable, type PortableFile } from "./portable.js";
import { launchKeys, syncSettings } from "./settings.js";

export interface SyncOptions extends HomeOptions, CallOptions {
  /** Write nothing. */
  readonly dryRun?: boolean;
}

export interface SyncResult {
  readonly agent: string;
  readonly home: string;
  readonly path: string;
  readonly dryRun: boolean;
  readonly changes: readonly SyncChange[];
}

/** Copies the user's settings, instructions and skills into a home. What changed there stays. */
export async function syncHome(agent: AgentReference, options: SyncOptions, context: Context): Promise<SyncResult> {
  const { descriptor } = await findAgent(agent, context);
  if (!descriptor.portable?.length) {
    const message = `The descriptor of ${descriptor.name} names no files to copy`;
    throw new AgentError({ code: "UNSUPPORTED", message, hint: "List them under `portable` in a descriptor of yours" });
  }
  const { dryRun = false } = options;
  const { name, path: home, exists } = await findHome(descriptor, options, context);
  const { files, skipped } = findPortable(descriptor, context);
  const syncing: Syncing = { home, marks: exists ? readMarks(home) : new Map(), dryRun };
  const theirs = new Map(files.map((file) => [file.path, file]));
  const earlier = new Map([...syncing.marks.keys()].map((id) => JSON.parse(id)).map((id) => [id[0], id.length > 1]));
  // What cannot be read today has not been deleted.
  const isSkipped = (path: string): boolean =>
    path !== "" && (skipped.has(path) || isSkipped(path.replace(/\/?[^/]*$/, "")));
  const gone = [...earlier.keys()].filter((path) => !theirs.has(path) && !isSkipped(path));

  const changes = [...skipped].map(([path, reason]): SyncChange[] => [{ path, action: "skipped", reason }]);
  const writes = !dryRun && (exists || files.length > 0);
  if (writes) createHome(home, name);
  try {
    for (const path of [...gone, ...theirs.keys()]) {
      if (changes.length % 100 === 0) await breathe();
      context.signal?.throwIfAborted();
      const synced = syncPath(descriptor, path, theirs.get(path), earlier.get(path) ?? false, syncing);
      changes.push(await synced.catch((error) => skip(path, error)));
    }
  } finally {
    if (writes) writeMarks(home, syncing.marks);
  }
  return { agent: descriptor.id, home: name, path: home, dryRun, changes: changes.flat() };
}

async function syncPath(
  descriptor: AgentDescriptor,
  path: string,
  file: PortableFile | undefined,
  wasMerged: boolean,
  syncing: Syncing,
): Promise<SyncChange[]> {
  const content = file && { bytes: readUserFile(file.source, "file"), executable: file.executable };
  const launches = launchKeys(descriptor, path);
  const mustMerge = wasMerged || launches.size > 0;
  if (mustMerge || (file?.named && /\.(json|toml)$/.test(path))) {
    const parsing = file && content ? parseDocument(content.bytes, path) : Promise.resolve({});
    const document = await (mustMerge ? parsing : parsing.catch(() => undefined));
    if (document) return syncSettings(path, { bytes: content?.bytes, document }, launches, syncing);
  }
  return syncFile(path, content, syncing);
}

function skip(path: string, error: unknown): SyncChange[] {
  if (!hasCode(error, "UNSAFE_HOME", "INVALID_CONFIG", "LIMIT_EXCEEDED", "EACCES", "ELOOP")) throw error;
  return [{ path, action: "skipped", reason: messageOf(error) }];
}
