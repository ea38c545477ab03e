import { stripVTControlCharacters } from "node:util";
import { type Document, isDocument } from "../../base/key-path.js";

export type Message = Document & { readonly jsonrpc: "2.0" };

/** A line's message or batch of messages, or `undefined` if it is not JSON-RPC. */
export function parseLine(line: Buffer): Message | Message[] | undefined {
  try {
    const parsed: unknown = JSON.parse(line.toString());
    if (Array.isArray(parsed)) return parsed.length > 0 && parsed.every(isMessage) ? parsed : undefined;
    return isMessage(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** How many bytes of terminal escapes, and nothing else, stand before the line's first brace. */
export function escapesBefore(line: Buffer): number {
  const start = line.indexOf("{");
  return start > 0 && start < 4096 && stripVTControlCharacters(line.toString("utf8", 0, start)).trim() === ""
    ? start
    : 0;
}

export function formatLine(message: object): Buffer {
  return Buffer.from(`${JSON.stringify(message)}\n`);
}

function isMessage(value: unknown): value is Message {
  return isDocument(value) && value.jsonrpc === "2.0" && ("method" in value || "result" in value || "error" in value);
}
