/**
 * Fourteen letters and digits from two 32-bit multiplicative hashes. It serves for names and for noticing change on a
 * warm launch, which cannot afford to load `node:crypto`. It is no defence against forgery.
 */
export function shortHash(text: string): string {
  let first = 0x811c9dc5;
  let second = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    first = Math.imul(first ^ code, 0x01000193);
    second = Math.imul(second ^ (second >>> 15) ^ code, 0x5bd1e995);
  }
  return [first, second].map((half) => (half >>> 0).toString(36).padStart(7, "0")).join("");
}
