import { isatty } from "node:tty";
import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

/** Colour for a terminal only. Text must read the same without it. */
export function paint(style: Style, text: string, stream: 1 | 2 = 1): string {
  const { NO_COLOR, TERM } = process.env;
  return isatty(stream) && !NO_COLOR && TERM !== "dumb" ? styleText(style, text, { validateStream: false }) : text;
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For all that is not data. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(data: unknown): void {
  print(JSON.stringify(data, null, 2));
}
