import { quote } from "../../../base/shell-quote.js";
import { archiveIntegrity, checksumPath, recordIntegrity } from "../checksums.js";
import { labelOf, treePath } from "../layout.js";
import { webAddress } from "../network/download.js";
import { shown } from "../network/failures.js";
import type { Network } from "../network/network.js";
import { fetchResource } from "../network/request.js";
import { writeNotes } from "../notes.js";
import { putTarball, readTarball, tarballPath } from "../tarballs.js";
import type { ArchiveTreeSpec } from "../tree.js";
import { entryPath } from "./entry-path.js";
import { trackProgress } from "./progress.js";
import type { Built } from "./seal.js";
import { unpackArchive } from "./unpack-archive.js";
import { Writer } from "./writer.js";

export async function buildArchiveTree(spec: ArchiveTreeSpec, build: string, network: Network): Promise<Built> {
  const { context } = network;
  const known = archiveIntegrity(spec, context);
  if (known) writeNotes(build, { tarballs: [known] });
  const integrity = await keepArchive(spec, network);
  if (!known) writeNotes(build, { tarballs: [integrity] });
  const writer = new Writer(treePath(build), labelOf(spec));
  const command = entryPath(spec.command, writer.what);
  await unpackArchive(tarballPath(integrity, context), command, writer, context.signal);
  return {
    writer,
    programs: { main: command },
    tarballs: [integrity],
    freeze: () => recordIntegrity(spec, integrity, context),
  };
}

/** Makes sure that the archive is kept and whole, and returns its integrity. */
export async function keepArchive(spec: ArchiveTreeSpec, network: Network): Promise<string> {
  const { context } = network;
  const integrity = archiveIntegrity(spec, context);
  if (integrity && (await readTarball(integrity, context))) return integrity;
  const what = labelOf(spec);
  const url = webAddress(spec.url, what);
  const hint = spec.sha256
    ? "Check the descriptor's `sha256` against the publisher's"
    : `The file has changed since its first download. If you trust the new one, run \`rm ${quote(checksumPath(spec, context))}\``;
  const progress = trackProgress(what, 1, context);
  const expected = { integrity, what: `${what} from ${shown(url)}`, hint };
  const found = await fetchResource({ url, what }, network, (body) =>
    putTarball(body, expected, context, progress.received),
  );
  progress.finished();
  return found;
}
