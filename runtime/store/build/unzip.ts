import { on } from "node:events";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import yauzl, { type Entry, type Options, type ZipFile } from "yauzl";
import { collect } from "../network/body.js";
import { entryPath, unsafe } from "./entry-path.js";
import type { Link } from "./untar.js";
import type { Writer } from "./writer.js";

const SYMBOLIC_LINK = 0o120000;
const LONGEST_TARGET = 4096;

export async function unzip(file: string, writer: Writer, links: Link[], signal?: AbortSignal): Promise<void> {
  // We judge the names ourselves, so that a bad one gets the same error as in a tar archive.
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
  const zip = await promisify<string, Options, ZipFile>(yauzl.open)(file, options);
  const open = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
  try {
    const entries = on(zip, "entry", { close: ["end"], signal }) as AsyncIterable<[Entry]>;
    zip.readEntry();
    for await (const [entry] of entries) {
      const name = String(entry.fileName);
      const path = entryPath(name, writer.what);
      const mode = entry.externalFileAttributes >>> 16;
      if ((mode & 0o170000) === SYMBOLIC_LINK) {
        const target = await collect(await open(entry), LONGEST_TARGET);
        if (!target) throw unsafe(writer.what, `has a link that is too long: ${JSON.stringify(name)}`);
        links.push({ path, target: String(target), hard: false });
      } else if (path !== "" && !/[/\\]$/.test(name)) {
        writer.begin(path, entry.uncompressedSize, (mode & 0o111) !== 0);
        for await (const bytes of await open(entry)) writer.write(bytes);
      }
      zip.readEntry();
    }
  } finally {
    zip.close();
  }
}
