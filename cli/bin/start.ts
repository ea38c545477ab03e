import { join } from "node:path";
import { readContext } from "../../base/context.js";
import type * as Main from "../main.js";
import { loadCompiled } from "./code-cache.js";

/** The commands that people repeat. For `install`, saving the code would cost more than it ever gives back. */
const HURRIED = ["run", "list", "probe", "prompt", "verify", "repair"];

export function start(name: Main.ProgramName): void {
  const command = process.argv[name === "kandev" ? 3 : 2] ?? "";
  const { dirs, node } = readContext();
  const hurried = HURRIED.includes(command) && !process.argv.includes("--dry-run");
  const folder = hurried ? join(dirs.cache, "code", node.version, command) : undefined;
  const { main } = loadCompiled(join(import.meta.dirname, "..", "cli", "main.cjs"), folder) as typeof Main;
  void main(name);
}
