import { stripVTControlCharacters } from "node:util";
import { paint } from "./style.js";

/**
 * Columns without rules, which `grep` and `cut` can read too. Without `head` it is a list of labelled values.
 * With `prose`, a terminal gets the last column wrapped below itself.
 */
export function table(
  head: readonly string[] | undefined,
  rows: readonly (readonly string[])[],
  { prose = false } = {},
): string {
  const all = head ? [head.map((title) => paint("bold", title)), ...rows] : rows;
  const widths = (all[0] ?? []).map((_, column) =>
    all.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0),
  );
  const pad = (cell: string, column: number): string => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell));
  const indent = widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0);
  const last = (cell = ""): string =>
    prose ? wrap(cell, terminalWidth() - indent).join(`\n${" ".repeat(indent)}`) : cell;
  return all.map((row) => [...row.slice(0, -1).map(pad), last(row.at(-1))].join("  ").trimEnd()).join("\n");
}

/** Whether no line of `text` wraps. In a pipe none does. */
export function fits(text: string): boolean {
  return text.split("\n").every((line) => widthOf(line) <= terminalWidth());
}

function terminalWidth(): number {
  return process.stdout.columns || Number.POSITIVE_INFINITY;
}

function widthOf(cell = ""): number {
  return (cell.includes("\u001b") ? stripVTControlCharacters(cell) : cell).length;
}

/** What stands in backticks is kept on one line, so that it can be pasted. */
function wrap(text: string, width: number): string[] {
  if (widthOf(text) <= width) return [text];
  const lines: string[] = [];
  for (const word of text.match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** Labelled values, leaving out those that are empty. */
export function fields(values: Readonly<Record<string, string | null | undefined | false>>): string {
  return table(
    undefined,
    Object.entries(values).flatMap(([label, value]) => (value ? [[paint("dim", label), value]] : [])),
  );
}
