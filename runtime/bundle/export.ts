import { closeSync, existsSync, fstatSync, fsyncSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { AgentReference } from "../../agents/lookup.js";
import { announce, type CallOptions, type Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { randomId } from "../../base/files.js";
import { hostPlatform } from "../../base/platform.js";
import { STATE_FORMAT } from "../../base/state-file.js";
import { fetchTarballs } from "../store/fetch.js";
import { readLock } from "../store/lock/files.js";
import type { Lock } from "../store/lock/lock.js";
import { fileBlocks, tarballPath } from "../store/tarballs.js";
import type { TreeSpec } from "../store/tree.js";
import { appendEntry, endArchive } from "./archive.js";
import { type Contents, chooseContents } from "./contents.js";
import { entryName, MANIFEST, MANIFEST_SUM, type Manifest, sumOf } from "./manifest.js";
import { formatPlatform, parsePlatform } from "./platforms.js";

export interface ExportBundleOptions extends CallOptions {
  /** By default, those that are installed or pinned. */
  readonly agents?: readonly AgentReference[];
  /** Such as `linux-x64`, `linux-arm64-musl` or `darwin-arm64`; this machine's by default. */
  readonly platforms?: readonly string[];
}

export interface BundledAgent {
  readonly id: string;
  readonly package: string;
  readonly version: string;
}

export interface ExportBundleResult {
  readonly file: string;
  readonly bytes: number;
  readonly platforms: readonly string[];
  readonly agents: readonly BundledAgent[];
  readonly tarballs: number;
}

export async function exportBundle(
  name: string,
  options: ExportBundleOptions,
  context: Context,
): Promise<ExportBundleResult> {
  const path = destination(name, context);
  const asked = options.platforms?.length ? options.platforms.map(parsePlatform) : [hostPlatform(context)];
  const platforms = [...new Set(asked.map(formatPlatform))];
  const contents = await chooseContents(options.agents ?? [], context);
  const draft = join(dirname(path), `.${basename(path).slice(0, 100)}.${randomId()}.tmp`);
  const file = openSync(draft, "wx", 0o644);
  try {
    const written = await write(file, contents, platforms, context).finally(() => closeSync(file));
    renameSync(draft, path);
    return { file: path, platforms, agents: contents.agents, ...written };
  } finally {
    rmSync(draft, { force: true });
  }
}

async function write(
  file: number,
  { pins, trees }: Contents,
  platforms: string[],
  context: Context,
): Promise<Pick<ExportBundleResult, "bytes" | "tarballs">> {
  const manifest: Manifest = { platforms, pins, trees: [], downloads: [] };
  const added = new Set<string>();
  const add = async (spec: TreeSpec): Promise<string[]> => {
    const integrities = await fetchTarballs(spec, context);
    for (const integrity of integrities.filter((one) => !added.has(one))) {
      context.signal?.throwIfAborted();
      const kept = tarballPath(integrity, context);
      // No tree needs it, so another command's pruning may have taken it.
      if (!existsSync(kept)) await fetchTarballs(spec, context);
      await appendEntry(file, entryName(integrity), statSync(kept).size, fileBlocks(kept));
      added.add(integrity);
    }
    return integrities;
  };
  for (const specFor of trees) {
    const specs = platforms.map((name): TreeSpec => specFor(parsePlatform(name)));
    // In turn, since each platform may complete the lock.
    for (const spec of specs) {
      const { package: id, version } = spec;
      const platform = formatPlatform(spec.platform);
      announce(context, `Bundling ${id}@${version} for ${platform}`);
      const [integrity = ""] = await add(spec);
      if (spec.source === "archive") manifest.downloads.push({ id, version, platform, integrity });
    }
    const [spec] = specs;
    if (spec?.source !== "npm") continue;
    const lock = readLock(spec, context) as Lock;
    manifest.trees.push({ package: spec.package, baselineSuffix: spec.baselineSuffix, lock });
  }
  const text = Buffer.from(JSON.stringify({ format: STATE_FORMAT, ...manifest }));
  const sum = Buffer.from(sumOf(text));
  await appendEntry(file, MANIFEST, text.length, [text]);
  await appendEntry(file, MANIFEST_SUM, sum.length, [sum]);
  endArchive(file);
  fsyncSync(file);
  return { bytes: fstatSync(file).size, tarballs: added.size };
}

function destination(name: string, { cwd }: Context): string {
  const path = resolve(cwd, name);
  const [there, folder] = [path, dirname(path)].map((one) => (existsSync(one) ? statSync(one) : undefined));
  if (folder?.isDirectory() && (there?.isFile() ?? true)) return path;
  throw new AgentError({
    code: "USAGE",
    message: there ? `${path} is not a file` : `The folder ${dirname(path)} does not exist`,
    hint: "Name the file to write, such as `kandev agent bundle export agents.tar`",
  });
}
