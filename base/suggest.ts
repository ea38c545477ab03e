import { closest, distance } from "fastest-levenshtein";

/** The name that a mistyped one was probably meant to be. */
export function suggest(typed: string, names: readonly string[]): string | undefined {
  const nearest: string | undefined = closest(typed, names);
  if (nearest && distance(typed, nearest) <= Math.max(2, typed.length / 3)) return nearest;
  return names.find((name) => typed.length > 2 && (name.startsWith(typed) || typed.startsWith(name)));
}
