import { isDocument, valueAt } from "../base/key-path.js";
import type { Match } from "./schema/descriptor.js";

export function matches(document: unknown, { key, equals }: Match): boolean {
  const value = valueAt(document, key.split("."));
  return equals === undefined ? hasContent(value) : value === equals;
}

export function hasContent(value: unknown): boolean {
  if (isDocument(value)) return Object.values(value).some(hasContent);
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}
