export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  // Outside backticks `<version>` would be taken for a tag.
  const escaped = (cell: string): string =>
    cell.replace(/`[^`]*`|</g, (found) => (found === "<" ? "&lt;" : found)).replaceAll("|", "\\|");
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(escaped).join(" | ")} |`).join("\n");
}

export function code(text: unknown): string {
  return `\`${text}\``;
}

export function madeFrom(source: string): string {
  return `<!-- Made by \`npm run generate\` from ${source}. -->`;
}
