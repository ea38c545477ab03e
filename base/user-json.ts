import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { printParseErrorCode, visit } from "jsonc-parser";
import { AgentError, messageOf } from "./errors.js";

export const MAX_FILE_BYTES = 16 * 2 ** 20;
const MAX_NESTING = 64;

/** Reads a file that a person wrote. `what` is such as "descriptor". */
export function readUserFile(path: string, what: string): Buffer {
  let bytes: Buffer;
  try {
    bytes = readAtMost(path, MAX_FILE_BYTES + 1);
  } catch (cause) {
    const message = `Cannot read the ${what} ${path}: ${messageOf(cause)}`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Check the path and its permissions", cause });
  }
  if (bytes.length > MAX_FILE_BYTES)
    throw tooLarge(`${what} ${path}`, `is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB`);
  return bytes;
}

/** One of our own kinds of file, in which a key that is there twice is a mistake. */
export function readUserJson(path: string, what: string): unknown {
  return parseUserJson(readUserFile(path, what), `${what} ${path}`, { uniqueKeys: true });
}

/** A pipe or device has no size to ask for. */
function readAtMost(path: string, limit: number): Buffer {
  const file = openSync(path, "r");
  try {
    const stat = fstatSync(file);
    if (stat.isFile() && stat.size < limit) return readFileSync(file);
    const bytes = Buffer.allocUnsafe(limit);
    let size = 0;
    for (let read = 1; read > 0 && size < limit; size += read) read = readSync(file, bytes, size, limit - size, null);
    return bytes.subarray(0, size);
  } finally {
    closeSync(file);
  }
}

/** Parses JSON as editors save it: a byte-order mark, comments and trailing commas are fine. */
export function parseUserJson(bytes: Uint8Array, source: string, { uniqueKeys = false } = {}): unknown {
  const text = decodeUserText(bytes, source);
  const root: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [root];
  let key = "";
  const add = (value: unknown): void => {
    const parent = open.at(-1);
    if (Array.isArray(parent)) parent.push(value);
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const begin = (value: unknown[] | Record<string, unknown>): void => {
    add(value);
    if (open.push(value) > MAX_NESTING + 1) throw tooLarge(source, `is nested deeper than ${MAX_NESTING} levels`);
  };
  // The library's own `parse` has no limit on nesting, and gives offsets where people need lines.
  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: () => begin({}),
    onArrayBegin: () => begin([]),
    onObjectEnd: () => open.pop(),
    onArrayEnd: () => open.pop(),
    onObjectProperty: (name, _offset, _length, line) => {
      if (uniqueKeys && Object.hasOwn(open.at(-1) ?? {}, name)) {
        const message = `The ${source} has the key ${JSON.stringify(name)} a second time at line ${line + 1}`;
        throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Merge the two, since one would be lost" });
      }
      key = name;
    },
    onLiteralValue: add,
    onError: (code, _offset, _length, line, column) => {
      const problem = printParseErrorCode(code)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      const message = `The ${source} is not JSON: ${problem} at line ${line + 1}, column ${column + 1}`;
      throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct the file at that place" });
    },
  };
  visit(text, visitor, { allowTrailingComma: true, allowEmptyContent: true });
  return root[0] === undefined ? {} : root[0];
}

export function decodeUserText(bytes: Uint8Array, source: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    const message = `The ${source} is not UTF-8 text`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Save the file as UTF-8", cause });
  }
}

function tooLarge(source: string, problem: string): AgentError {
  const hint = "Check that this is the file you meant";
  return new AgentError({ code: "LIMIT_EXCEEDED", message: `The ${source} ${problem}`, hint });
}
