import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { executablesNamed, pathFolders } from "../../agents/discovery/search.js";
import { announce, type Context } from "../../base/context.js";
import { randomId } from "../../base/files.js";
import { redact } from "../../base/redact.js";
import { removeTree } from "../../base/remove.js";
import { certificates, inheritedVariables, type Variables } from "../../runtime/home/environment.js";
import { runToEnd } from "../run-to-end.js";
import { guardProfiles } from "./profiles.js";
import { installFailed, type Recipe } from "./recipe.js";

const LONGEST_MINUTES = 30;
const LINES_KEPT = 5;

/** Runs a whole, downloaded script with no terminal and no credentials, and ends all that it started. */
export async function runScript(recipe: Recipe, script: Buffer, own: Variables, context: Context): Promise<void> {
  const [interpreter] = executablesNamed(recipe.interpreter, [...pathFolders(context), "/bin"], context);
  if (!interpreter) throw installFailed(`The install script needs \`${recipe.interpreter}\``, "Install it first");
  const scratch = join(context.dirs.homes, ".tmp", randomId());
  // A script that can be told where to install has no business in the real home.
  const restoreProfiles = recipe.directoryVariable ? undefined : guardProfiles(context);
  const home = restoreProfiles ? context.userHome : scratch;
  mkdirSync(scratch, { recursive: true, mode: 0o700 });
  try {
    const file = join(scratch, "install.sh");
    writeFileSync(file, script, { mode: 0o600 });
    const env = {
      ...inheritedVariables(true, context),
      ...certificates(context).env,
      ...own,
      HOME: home,
      TMPDIR: scratch,
    };
    const { code, said } = await runAloud([interpreter, file], env, scratch, context);
    if (code === 0 || (code !== undefined && recipe.ignoreExitCode)) return;
    const problem = code === undefined ? `did not end in ${LONGEST_MINUTES} minutes` : `exited with ${code}`;
    const hint = "Mend what it reports and try again; `--print` gives the same steps as a script";
    throw installFailed([`The install script ${problem}`, ...said].join("\n"), hint, { exitCode: code });
  } finally {
    restoreProfiles?.();
    removeTree(scratch);
  }
}

/** Shows each line as progress, and keeps the last ones. */
async function runAloud(
  argv: [string, string],
  env: Variables,
  cwd: string,
  context: Context,
): Promise<{ code?: number; said: string[] }> {
  const said: string[] = [];
  const follow = (input: Readable): void => {
    createInterface({ input }).on("line", (line) => {
      const text = `  ${redact(stripVTControlCharacters(line.slice(0, 500))).trimEnd()}`;
      if (text.trim() === "") return;
      if (said.push(text) > LINES_KEPT) said.shift();
      announce(context, text);
    });
  };
  const exit = await runToEnd({ argv, env, cwd, runId: randomId(), seconds: LONGEST_MINUTES * 60, follow }, context);
  return { code: exit?.code, said };
}
