import { readFileSync, statSync } from "node:fs";
import { AgentError } from "./errors.js";
import { ifPresent, writeAtomically } from "./files.js";

/** The format version in every file that we store. */
export const STATE_FORMAT = 1;

export interface StateKind<T> {
  /** Such as "pin file". */
  readonly what: string;
  /** What the user can do when it is damaged. */
  readonly remedy: string;
  /** Throws, or returns `undefined`, for data of another shape. */
  readonly parse: (data: Record<string, unknown>) => T | undefined;
}

/** Reads a JSON file that `writeState` wrote. A damaged or newer one is an error, never a default. */
export function readState<T>(path: string, kind: StateKind<T>): T | undefined {
  // Most look-ups of `list` are misses, and an exception costs ten times what asking does.
  const bytes = ifPresent(() => statSync(path, { throwIfNoEntry: false }) && readFileSync(path));
  return bytes && parseState(bytes, path, kind);
}

export function parseState<T>(bytes: Uint8Array, source: string, { what, remedy, parse }: StateKind<T>): T {
  let format: unknown;
  let cause: unknown;
  try {
    const { format: found, ...data } = JSON.parse(new TextDecoder().decode(bytes));
    format = found;
    const parsed = format === STATE_FORMAT ? parse(data) : undefined;
    if (parsed !== undefined) return parsed;
  } catch (error) {
    cause = error;
  }
  if (typeof format === "number" && format > STATE_FORMAT) {
    throw new AgentError({
      code: "STATE_TOO_NEW",
      message: `The ${what} ${source} has format ${format}, and this release reads format ${STATE_FORMAT}`,
      hint: "Upgrade kandev-agent-registry",
    });
  }
  throw new AgentError({ code: "STATE_CORRUPT", message: `The ${what} ${source} is damaged`, hint: remedy, cause });
}

export function writeState(path: string, data: object, options?: Parameters<typeof writeAtomically>[2]): void {
  writeAtomically(path, `${JSON.stringify({ format: STATE_FORMAT, ...data }, null, 2)}\n`, options);
}
