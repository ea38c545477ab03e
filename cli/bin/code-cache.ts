import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { writeAtomically } from "../../base/files.js";

const CHECKSUM_BYTES = 4;
const SAVE_AFTER_MS = 3000;

/**
 * Loads our CommonJS bundle with V8's compiled code from an earlier run, kept in `folder`. Node's own compile cache is
 * not in Node 20, and holds only top-level code; this one is saved after the work, with every function that ran.
 */
export function loadCompiled(entry: string, folder: string | undefined): unknown {
  const nodeRequire = createRequire(entry);
  if (!folder) return nodeRequire(entry);
  const modules = new Map<string, { exports: unknown }>();
  const unsaved: (() => void)[] = [];

  const load = (name: string): unknown => {
    if (!name.startsWith(".")) return nodeRequire(name);
    const loaded = modules.get(name);
    if (loaded) return loaded.exports;
    const filename = join(dirname(entry), name);
    const source = readFileSync(filename);
    const kept = join(folder, `${name}.v8`);
    const cachedData = readChecked(kept, source);
    const script = new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, {
      filename,
      cachedData,
    });
    if (!cachedData || script.cachedDataRejected)
      unsaved.push(() => writeChecked(kept, source, script.createCachedData()));
    const module = { exports: {} };
    modules.set(name, module);
    script.runInThisContext()(module.exports, Object.assign(load, nodeRequire), module, filename, dirname(filename));
    return module.exports;
  };

  const save = (): void => {
    try {
      for (const write of unsaved.splice(0)) write();
    } catch {
      // A cache that cannot be written costs only time.
    }
  };
  // An editor may never let `run` exit in peace.
  setTimeout(save, SAVE_AFTER_MS).unref();
  process.once("exit", (code) => code === 0 && save());
  return load(`./${basename(entry)}`);
}

/** V8 itself notices neither damaged code nor another source of the same length. */
function readChecked(path: string, source: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const code = bytes.subarray(0, -CHECKSUM_BYTES);
    return bytes.readUInt32LE(code.length) === crc32(code, crc32(source)) ? code : undefined;
  } catch {
    return undefined;
  }
}

function writeChecked(path: string, source: Buffer, code: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(code, crc32(source)));
  writeAtomically(path, Buffer.concat([code, checksum]));
}
