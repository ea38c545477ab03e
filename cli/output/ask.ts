import { isatty } from "node:tty";

export function canAsk(): boolean {
  return isatty(0) && isatty(2) && !process.env.CI;
}

/** Asks on the terminal. Anything but a yes is a no. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N] `, signal, true)).trim());
}

export async function ask(question: string, signal: AbortSignal, echo: boolean): Promise<string> {
  const { createInterface } = await import("node:readline/promises");
  if (!echo) process.stderr.write(question);
  const lines = createInterface({ input: process.stdin, output: echo ? process.stderr : undefined, terminal: true });
  lines.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  const closed = new Promise<string>((resolve) => lines.once("close", () => resolve("")));
  try {
    return await Promise.race([closed, lines.question(question, { signal })]);
  } finally {
    lines.close();
    if (!echo) process.stderr.write("\n");
  }
}
