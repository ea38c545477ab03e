import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { Header, Pax } from "tar";

/** Text that starts with `#!` is executable unless a mode is given. */
export type PackedFile =
  string | Uint8Array | { content: string | Uint8Array; mode?: number } | { symlink: string } | { hardlink: string };

export type PackedFiles = Record<string, PackedFile>;

/** A tar archive with exactly these entry names, safe or not. */
export function packTar(files: PackedFiles | [string, PackedFile][]): Buffer {
  const blocks: Uint8Array[] = [];
  for (const [path, file] of Array.isArray(files) ? files : Object.entries(files)) {
    const entry = typeof file === "string" || file instanceof Uint8Array ? { content: file } : file;
    const body = Buffer.from("content" in entry ? entry.content : "");
    const mode = ("mode" in entry && entry.mode) || (body.toString("latin1", 0, 2) === "#!" ? 0o755 : 0o644);
    const linkpath = "symlink" in entry ? entry.symlink : "hardlink" in entry ? entry.hardlink : undefined;
    const plain = path.endsWith("/") ? "Directory" : "File";
    const type = "symlink" in entry ? "SymbolicLink" : "hardlink" in entry ? "Link" : plain;
    const header = new Header({ path, linkpath, mode, type, size: body.length, mtime: new Date(0) });
    if (header.encode()) blocks.push(new Pax({ path, linkpath }).encode());
    blocks.push(header.block!, body, Buffer.alloc(-body.length & 511));
  }
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export function packTarball(files: PackedFiles | [string, PackedFile][]): Buffer {
  return gzipSync(packTar(files), { level: 1 });
}

export function readFolder(folder: string): PackedFiles {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return Object.fromEntries(
    paths
      .filter((path) => statSync(path).isFile())
      .map((path) => [
        relative(folder, path).replaceAll(sep, "/"),
        { content: readFileSync(path), mode: statSync(path).mode & 0o777 },
      ]),
  );
}
