import { closest, distance } from "fastest-levenshtein";

/** The name that a mistyped one was probably meant to be. */
export function suggest(typed: string, names: readonly string[]): string | undefined {
  const nearest: string | undefined = closest(typed, names);
  if (nearest && distance(typed, nearest) <= Math.max(2, typed.length / 3)) return nearest;
  return names.find((name) => typed.length > 2 && (name.startsWith(typed) || typed.startsWith(name)));
}

/** Whether `typed` is `word` with a letter or two wrong, or with its letters out of order. */
export function isSlipOf(typed: string, word: string): boolean {
  const sorted = (text: string): string => [...text].sort().join("");
  const lower = typed.toLowerCase();
  return distance(lower, word) <= (word.length > 7 ? 2 : 1) || sorted(lower) === sorted(word);
}
