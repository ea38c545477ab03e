// Draws docs/terminal.svg from what the built CLI prints on a terminal. Linux only; it needs `script` and a registry.
// Run it on Node 24, which every adapter accepts:
// npx tsx scripts/terminal-picture.ts [command to put before each that starts an agent, such as `unshare --net`]
import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { quoteAll } from "../base/shell-quote.js";
import pins from "../managed_npm_runtime_versions.json" with { type: "json" };

const COLUMNS = 92;
const CELL = { width: 8.4, height: 19 };
const MARGIN = 20;
const AGENT = "gemini";
const PACKAGE = "@google/gemini-cli";
const OLDER = "0.61.0";
const PLAIN = "#e6edf3";
/** By the number of the escape sequence that starts each. Any other ends it. */
const STYLES: Readonly<Record<string, string>> = {
  1: 'font-weight="bold"',
  2: 'fill="#8b949e"',
  31: 'fill="#ff7b72"',
  32: 'fill="#56d364"',
  33: 'fill="#e3b341"',
  36: 'fill="#79c0ff"',
};
const ESCAPE = "\u001b[";

const cli = [process.execPath, fileURLToPath(new URL("../dist/bin/kandev.cjs", import.meta.url)), "agent"];
const scratch = mkdtempSync(join(tmpdir(), "picture-"));
const confined = process.argv.slice(2);

function install(...agents: string[]): void {
  const [node = "", ...args] = cli;
  execFileSync(node, [...args, "install", ...agents], { env: { ...process.env, KANDEV_AGENT_DIR: scratch } });
}

/** The lines that a terminal shows, for a user with one dummy key and nothing else. */
function session(...args: string[]): string[] {
  const command = `stty cols ${COLUMNS}; ${quoteAll([...confined, ...cli, ...args])}`;
  const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH, HOME: scratch, KANDEV_AGENT_DIR: scratch, TERM: "xterm", GEMINI_API_KEY: "dummy" };
  const output = execFileSync("script", ["-qec", command, "/dev/null"], { env, cwd: scratch, encoding: "utf8" });
  if (output.includes(scratch)) throw new Error(`The output names a path of this machine:\n${output}`);
  return [`${ESCAPE}36m$${ESCAPE}39m ${ESCAPE}1mkandev agent ${args.join(" ")}`, ...output.split("\r\n")];
}

/** Each word is placed by its column, so the table is straight in any monospace font. */
function drawLine(line: string, row: number): string {
  let column = 0;
  const words = `0m${line}`.split(ESCAPE).flatMap((part) => {
    const [, code = "", text = ""] = /^(\d+)m(.*)$/.exec(part) ?? [];
    const start = column;
    column += text.length;
    return [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => {
      const x = (MARGIN + (start + index) * CELL.width).toFixed(1);
      const escaped = word.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      return `<tspan ${[`x="${x}"`, STYLES[code] ?? []].flat().join(" ")}>${escaped}</tspan>`;
    });
  });
  return words.length > 0 ? `<text y="${MARGIN + 14 + row * CELL.height}">${words.join("")}</text>\n` : "";
}

function draw(lines: readonly string[]): string {
  const width = Math.ceil(COLUMNS * CELL.width + 2 * MARGIN);
  const height = lines.length * CELL.height + 2 * MARGIN;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>The output of list and pin</title>
<rect width="${width}" height="${height}" rx="8" fill="#0d1117"/>
<g font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14" fill="${PLAIN}">
${lines.map(drawLine).join("")}</g>
</svg>
`;
}

try {
  install(AGENT, `${AGENT}@${OLDER}`, "copilot");
  session("pin", AGENT, OLDER, "--offline", "--no-probe");
  const lines = [...session("list"), ...session("pin", AGENT, pins[PACKAGE], "--offline")];
  writeFileSync(new URL("../docs/terminal.svg", import.meta.url), draw(lines.slice(0, -1)));
} finally {
  // Parts of the cache are read-only.
  execFileSync("sh", ["-c", 'chmod -R u+w "$0" && rm -r "$0"', scratch]);
}
