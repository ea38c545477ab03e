export type Document = Record<string, unknown>;

export function isDocument(value: unknown): value is Document {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(document: unknown, key: readonly string[]): unknown {
  return key.reduce(
    (value, part) => (isDocument(value) && Object.hasOwn(value, part) ? value[part] : undefined),
    document,
  );
}

/** Sets a nested key. `undefined` removes it, and any object that is then empty. */
export function setValueAt(document: Document, [part, ...rest]: readonly string[], value: unknown): void {
  if (part === undefined || part === "__proto__") return;
  let next = value;
  if (rest.length > 0) {
    const present = valueAt(document, [part]);
    if (!isDocument(present) && value === undefined) return;
    const inner = isDocument(present) ? present : {};
    setValueAt(inner, rest, value);
    next = Object.keys(inner).length > 0 ? inner : undefined;
  }
  if (next === undefined) delete document[part];
  else document[part] = next;
}
