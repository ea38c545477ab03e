import { AgentError, messageOf } from "../../base/errors.js";
import { type Document, isDocument } from "../../base/key-path.js";
import { decodeUserText, parseUserJson } from "../../base/user-json.js";

/** Parses an agent's settings or credential file: TOML by its extension, else JSON. */
export async function parseDocument(bytes: Uint8Array, path: string): Promise<Document> {
  const source = `settings file ${path}`;
  const document = isToml(path) ? await parseToml(decodeUserText(bytes, source), source) : parseUserJson(bytes, source);
  if (isDocument(document)) return document;
  throw new AgentError({ code: "INVALID_CONFIG", message: `The ${source} is not an object`, hint: "Correct the file" });
}

export async function formatDocument(document: Document, path: string): Promise<string> {
  return `${isToml(path) ? (await import("smol-toml")).stringify(document) : JSON.stringify(document, null, 2)}\n`;
}

function isToml(path: string): boolean {
  return path.endsWith(".toml");
}

async function parseToml(text: string, source: string): Promise<Document> {
  const { parse } = await import("smol-toml");
  try {
    return parse(text);
  } catch (error) {
    // The rest of the library's message quotes the file, which may hold a secret.
    const message = `The ${source} is not TOML: ${messageOf(error).split("\n", 1)[0]} at line ${(error as { line?: number }).line}`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct the file at that place" });
  }
}
