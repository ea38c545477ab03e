import { isDeepStrictEqual } from "node:util";
import { cached } from "./cached.js";
import type { Context } from "./context.js";
import { AgentError } from "./errors.js";
import { fileFingerprint } from "./files.js";
import { shippedFile } from "./package-root.js";
import { shortHash } from "./short-hash.js";
import { readUserJson } from "./user-json.js";

/** Validates one file's data. `source` is such as "descriptor /path/mine.json". */
export type Check<T> = (data: unknown, source: string) => T;

/**
 * Reads and validates the user's JSON files, giving each one's data or error. Loading the validator costs a third of a
 * warm launch, so we remember that these very contents passed and came out unchanged. The contents are not stored.
 */
export async function readCheckedFiles<T>(
  paths: readonly string[],
  what: string,
  loadCheck: () => Promise<Check<T>>,
  context: Context,
): Promise<(T | AgentError)[]> {
  const contents = paths.map((path) => orError(() => readUserJson(path, what)));
  const fingerprint = `${fileFingerprint(shippedFile("package.json"))} ${shortHash(JSON.stringify(contents))}`;
  let checked: (T | AgentError)[] | undefined;
  const checkAll = async (): Promise<true | undefined> => {
    const check = await loadCheck();
    checked = contents.map((data, index) =>
      data instanceof AgentError ? data : orError(() => check(data, `${what} ${paths[index]}`)),
    );
    return isDeepStrictEqual(checked, contents) || undefined;
  };
  const name = `valid ${paths.length === 1 ? paths[0] : `${what}s`}`;
  await (context.hurried ? cached(name, fingerprint, checkAll, context) : checkAll());
  return checked ?? (contents as (T | AgentError)[]);
}

function orError<T>(action: () => T): T | AgentError {
  try {
    return action();
  } catch (error) {
    if (error instanceof AgentError) return error;
    throw error;
  }
}
