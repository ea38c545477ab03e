import { stripVTControlCharacters } from "node:util";
import { paint } from "./style.js";

/** Columns without rules, which `grep` and `cut` can read too. Without `head` it is a list of labelled values. */
export function table(head: readonly string[] | undefined, rows: readonly (readonly string[])[]): string {
  const all = head ? [head.map((title) => paint("bold", title)), ...rows] : rows;
  const widthOf = (cell = ""): number => (cell.includes("\u001b") ? stripVTControlCharacters(cell) : cell).length;
  const widths = (all[0] ?? []).map((_, column) =>
    all.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0),
  );
  const pad = (cell: string, column: number): string => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell));
  return all.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Labelled values, leaving out those that are empty. */
export function fields(values: Readonly<Record<string, string | null | undefined | false>>): string {
  return table(
    undefined,
    Object.entries(values).flatMap(([label, value]) => (value ? [[paint("dim", label), value]] : [])),
  );
}
