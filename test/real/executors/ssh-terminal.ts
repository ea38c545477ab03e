import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { quoteAll } from "../../../base/shell-quote.js";
import { CLI } from "../../support/kandev.js";
import type { Machine } from "../../support/machine.js";

/** Runs `kandev agent …` on a pseudo-terminal, and gives the lines that it showed. */
export async function onTerminal({ env, workspace }: Machine, args: string[]) {
  const command = quoteAll([process.execPath, CLI, "agent", ...args]);
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], { env, cwd: workspace });
  const [shown, [exitCode]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  return { exitCode, output: shown.trim().split(/[\r\n]+/) };
}
