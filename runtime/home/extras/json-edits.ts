import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify } from "jsonc-parser";
import { AgentError } from "../../../base/errors.js";
import { type Document, isDocument, valueAt } from "../../../base/key-path.js";
import { decodeUserText, parseUserJson } from "../../../base/user-json.js";
import { cutOut } from "./json-cut.js";

/** One thing that an add-on put into a JSON file. A new object or list is an edit of its own, while it is empty. */
export interface JsonEdit {
  readonly key: readonly string[];
  readonly value: unknown;
  /** The value is one more item of the list at `key`. */
  readonly item?: boolean;
  readonly before?: unknown;
  /** It stays for as long as the file holds anything else. */
  readonly kept?: boolean;
}

export function includes(list: unknown, item: unknown): boolean {
  return Array.isArray(list) && list.some((one) => isDeepStrictEqual(one, item));
}

/** What `after` adds or changes. A key that it lacks is the user's, and stays. */
export function editsBetween(before: unknown, after: unknown, key: readonly string[] = []): JsonEdit[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (before === undefined && typeof after === "object" && after !== null) {
    const empty = Array.isArray(after) ? [] : {};
    return [{ key, value: empty }, ...editsBetween(empty, after, key)];
  }
  if (isDocument(before) && isDocument(after))
    return Object.entries(after).flatMap(([name, value]) =>
      editsBetween(valueAt(before, [name]), value, [...key, name]),
    );
  if (Array.isArray(before) && Array.isArray(after) && before.every((one) => includes(after, one)))
    return after.filter((one) => !includes(before, one)).map((value) => ({ key, value, item: true }));
  return [{ key, value: after, before }];
}

/** A JSON file that is edited in place, so that its comments and layout stay. */
export class JsonFile {
  readonly #source: string;
  #text: string;
  document: Document = {};

  constructor(bytes: Uint8Array | undefined, path: string) {
    this.#source = `file ${path}`;
    this.#text = (bytes && decodeUserText(bytes, this.#source)) || "{}\n";
    this.#parse();
  }

  get bytes(): Buffer {
    return Buffer.from(this.#text);
  }

  has({ key, value, item }: JsonEdit): boolean {
    const present = valueAt(this.document, key);
    return item ? includes(present, value) : present !== undefined;
  }

  apply(edit: JsonEdit): void {
    const { key, value, item, before } = edit;
    const present = valueAt(this.document, key);
    if (!item && isDeepStrictEqual(present, before)) this.#set(key, value);
    if (item && Array.isArray(present) && !this.has(edit)) this.#set([...key, -1], value);
  }

  /** A value that has been changed since is the user's. */
  undo(edit: JsonEdit): void {
    const { key, value, item, before } = edit;
    const present = valueAt(this.document, key);
    if (item && Array.isArray(present) && this.has(edit))
      this.#set([...key, present.findLastIndex((one) => isDeepStrictEqual(one, value))], undefined);
    if (!item && isDeepStrictEqual(present, value)) this.#set(key, before);
  }

  #set(key: readonly (string | number)[], value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
    this.#text =
      value === undefined
        ? cutOut(this.#text, [...key])
        : applyEdits(this.#text, modify(this.#text, [...key], value, { formattingOptions }));
    this.#parse();
  }

  #parse(): void {
    const parsed = parseUserJson(this.bytes, this.#source);
    if (!isDocument(parsed)) {
      const message = `The ${this.#source} is not a JSON object`;
      throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct the file" });
    }
    this.document = parsed;
  }
}
