import { createHash, type Hash, hash } from "node:crypto";
import { chmodSync, closeSync, mkdirSync, openSync, rmSync, symlinkSync, writeSync } from "node:fs";
import { AgentError, hasCode } from "../../../base/errors.js";
import type { TreeFile } from "../tree.js";

const MOST_BYTES = 16 * 2 ** 30;
const MOST_FILES = 1_000_000;

/** Writes files below a tree's root and hashes them on the way. Calls are synchronous: most files are tiny. */
export class Writer {
  readonly files = new Map<string, TreeFile>();
  readonly #folders = new Set<string>();
  #bytes = 0;
  #open?: { path: string; executable: boolean; handle: number; size: number; left: number; sum?: Hash };

  constructor(
    readonly root: string,
    readonly what: string,
  ) {}

  /** Starts a file, which ends by itself after `size` bytes. */
  begin(path: string, size: number, executable: boolean): void {
    this.#bytes += size;
    if (this.#bytes > MOST_BYTES || this.files.size >= MOST_FILES) {
      const message = `${this.what} unpacks to more than ${MOST_FILES} files or ${MOST_BYTES / 2 ** 30} GiB`;
      throw new AgentError({ code: "LIMIT_EXCEEDED", message, hint: "Check that this is the package you meant" });
    }
    this.prepare(path);
    try {
      const handle = openSync(`${this.root}/${path}`, "wx", executable ? 0o755 : 0o644);
      this.#open = { path, executable, handle, size, left: size };
    } catch (error) {
      // On a disk that ignores case, the first of two such names stays.
      if (hasCode(error, "EEXIST") && !this.#folders.has(path)) return;
      throw error;
    }
    if (size === 0) this.write(Buffer.alloc(0));
  }

  write(bytes: Buffer): void {
    const open = this.#open;
    if (!open) return;
    for (let done = 0; done < bytes.length; ) done += writeSync(open.handle, bytes, done);
    open.left -= bytes.length;
    if (open.left > 0 || open.sum) open.sum = (open.sum ?? createHash("sha256")).update(bytes);
    if (open.left > 0) return;
    const content = open.sum?.digest("hex") ?? hash("sha256", bytes);
    this.files.set(open.path, [open.path, open.executable ? "executable" : "file", open.size, content]);
    this.#open = undefined;
    closeSync(open.handle);
  }

  link(path: string, target: string): void {
    this.prepare(path);
    symlinkSync(target, `${this.root}/${path}`);
    this.files.set(path, [path, "link", 0, target]);
  }

  makeExecutable(path: string): void {
    const file = this.files.get(path);
    if (file?.[1] !== "file") return;
    chmodSync(`${this.root}/${path}`, 0o755);
    this.files.set(path, [path, "executable", file[2], file[3]]);
  }

  /** Makes the folders above `path`. Of two entries with one name, the later wins. */
  prepare(path: string): void {
    if (this.files.delete(path)) rmSync(`${this.root}/${path}`);
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (this.#folders.has(folder)) return;
    mkdirSync(`${this.root}/${folder}`, { recursive: true, mode: 0o755 });
    for (let above = folder; !this.#folders.has(above); above = above.slice(0, Math.max(0, above.lastIndexOf("/")))) {
      this.#folders.add(above);
    }
  }

  /** Removes the file that was being written, if any. */
  abandon(): void {
    const open = this.#open;
    this.#open = undefined;
    if (!open) return;
    closeSync(open.handle);
    rmSync(`${this.root}/${open.path}`, { force: true });
  }

  /** Removes all that was written, for another try. Other packages may lie in the same folders. */
  undo(): void {
    this.abandon();
    for (const path of this.files.keys()) rmSync(`${this.root}/${path}`, { force: true });
    this.files.clear();
    this.#bytes = 0;
  }
}
