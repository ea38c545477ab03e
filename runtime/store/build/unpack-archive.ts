import { statSync } from "node:fs";
import { join } from "node:path";
import { type Duplex, PassThrough, pipeline, Readable } from "node:stream";
import { AgentError } from "../../../base/errors.js";
import { type Blocks, fileBlocks } from "../tarballs.js";
import { entryPath, linkTarget, unsafe } from "./entry-path.js";
import { headOf, isMachineCode } from "./seal.js";
import { explainUnpackError, type Link, Untar } from "./untar.js";
import type { Writer } from "./writer.js";

/** The format is told from the bytes, since addresses often have no extension. A bare program becomes `command`. */
export async function unpackArchive(
  file: string,
  command: string,
  writer: Writer,
  signal?: AbortSignal,
): Promise<void> {
  const head = headOf(file);
  const starts = (text: string, at = 0): boolean => head.toString("latin1", at, at + text.length) === text;
  const links: Link[] = [];
  try {
    if (starts("\x1f\x8b") || starts("ustar", 257)) await untar(fileBlocks(file), writer, links, signal);
    else if (starts("BZh")) await untar(await bunzip(file), writer, links, signal);
    else if (starts("PK")) await (await import("./unzip.js")).unzip(file, writer, links, signal);
    else if (starts("#!") || isMachineCode(head)) await copy(file, command, true, writer);
    else throw unknownFormat(writer.what);
    await makeLinks(links, writer);
  } catch (error) {
    writer.abandon();
    throw explainUnpackError(error, writer.what);
  }
}

async function untar(blocks: Blocks, writer: Writer, links: Link[], signal?: AbortSignal): Promise<void> {
  const archive = new Untar(writer, { place: (path) => path, link: (link) => links.push(link) });
  try {
    for await (const block of blocks) {
      signal?.throwIfAborted();
      await archive.write(block);
    }
    await archive.end();
  } finally {
    archive.destroy();
  }
}

async function bunzip(file: string): Promise<Blocks> {
  const { default: decompress } = await import("unbzip2-stream");
  // Its stream is of the old kind, which cannot be iterated; a failure ends the last one.
  return pipeline(Readable.from(fileBlocks(file)), decompress() as Duplex, new PassThrough(), () => {});
}

async function copy(file: string, path: string, executable: boolean, writer: Writer): Promise<void> {
  writer.begin(path, statSync(file).size, executable);
  for await (const block of fileBlocks(file)) writer.write(block);
}

/** Symbolic links come after every file and folder, so that nothing is ever written through one. */
async function makeLinks(links: readonly Link[], writer: Writer): Promise<void> {
  for (const { path, target } of links.filter(({ hard }) => hard)) {
    const [original, kind] = writer.files.get(entryPath(target, writer.what)) ?? [];
    if (!original) throw unsafe(writer.what, `has a link to a file that it does not hold: ${JSON.stringify(target)}`);
    if (original !== path) await copy(join(writer.root, original), path, kind === "executable", writer);
  }
  const symbolic = links.filter(({ hard }) => !hard);
  for (const { path } of symbolic) writer.prepare(path);
  for (const { path, target } of symbolic) writer.link(path, linkTarget(path, target, writer.what));
}

function unknownFormat(what: string): AgentError {
  const message = `The download of ${what} is not a tar, tar.gz, tar.bz2 or zip archive, nor a program`;
  return new AgentError({ code: "INSTALL_FAILED", message, hint: "Check the descriptor's `url`" });
}
