/** Text from a registry, an agent or a file name, on one line and unable to steer the terminal. */
export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ").trim();
}
