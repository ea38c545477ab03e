import { spawn } from "node:child_process";
import { once } from "node:events";
import { quoteAll } from "../../../base/shell-quote.js";
import { CLI } from "../../support/kandev.js";
import type { Machine } from "../../support/machine.js";

/** Runs `kandev agent …` on a pseudo-terminal, types each reply once its cue has shown, and gives the lines that it showed. */
export async function onTerminal({ env, workspace }: Machine, args: string[], replies: Record<string, string> = {}) {
  const command = quoteAll([process.execPath, CLI, "agent", ...args]);
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], { env, cwd: workspace });
  const cues = Object.entries(replies);
  let shown = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    shown += text;
    if (cues[0] && shown.includes(cues[0][0])) child.stdin.write(cues.shift()![1]);
  });
  const [exitCode] = await once(child, "close");
  return { exitCode, output: shown.trim().split(/[\r\n]+/) };
}
