// Moves each default pin, and its lock, to the newest stable version that is old enough and passes the probe.
//   npm run pins:update -- [--min-age <days>] [--root <folder>] [package...]
// It prints a Markdown list, and exits with 1 if a package could not be looked up or installed.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { readContext } from "../base/context.js";
import { messageOf } from "../base/errors.js";
import { shippedFile } from "../base/package-root.js";
import { removeTree } from "../base/remove.js";
import { readShipped, updatePackage } from "./pins/update-package.js";

const program = new Command("pins:update")
  .argument("[package...]", "Only these")
  .option("--min-age <days>", "For the package and all that it depends on", days, 3)
  .option("--root <folder>", "Where the pins and locks are", shippedFile())
  .parse();
const { minAge, root } = program.opts<{ minAge: number; root: string }>();
const pinned = Object.keys(readShipped(root));
const unknown = program.args.find((name) => !pinned.includes(name));
if (unknown) program.error(`${unknown} has no default pin`, { exitCode: 2 });

for (const name of program.args.length > 0 ? program.args : pinned) {
  // A store of its own: the maintainer's pins and locks have no say, and the disk holds one agent at a time.
  const dir = mkdtempSync(join(tmpdir(), "pins-"));
  try {
    const context = readContext({ dir, env: { ...process.env, NPM_CONFIG_MIN_RELEASE_AGE: String(minAge) } });
    console.log(`- \`${name}\`: ${await updatePackage(name, root, context)}`);
  } catch (error) {
    console.log(`- \`${name}\`: failed: ${messageOf(error).split("\n")[0]}`);
    process.exitCode = 1;
  } finally {
    removeTree(dir);
  }
}

function days(text: string): number {
  if (/^\d{1,4}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number of days");
}
