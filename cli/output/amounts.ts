export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** Loaded late, since every command's module is loaded for a launch too. */
export async function sizeFormat(): Promise<(bytes: number) => string> {
  return (await import("pretty-bytes")).default;
}
