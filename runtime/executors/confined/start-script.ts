import { join } from "node:path";
import { AgentError } from "../../../base/errors.js";
import { writeAtomically } from "../../../base/files.js";
import { quote, quoteAll } from "../../../base/shell-quote.js";
import type { LaunchPlan } from "../plan.js";
import { layout } from "./layout.js";

const NAME = ".start";

/**
 * Returns the command that starts the agent with exactly the plan's environment. The values wait in a file that
 * deletes itself, so they are in no argv and no engine's records, and cannot steer the engine's own programs.
 */
export function writeStartScript({ argv, env, home }: LaunchPlan): [string, ...string[]] {
  const script = `${layout.temp}/${NAME}`;
  const lines = [
    `command -p rm -f ${script}`,
    // A shell adds these of its own accord.
    "unset PWD OLDPWD SHLVL",
    ...Object.entries(env).map(([name, value]) => `export ${shellName(name)}=${quote(value)}`),
    `exec ${quoteAll(argv)}`,
  ];
  writeAtomically(join(home.temp, NAME), `${lines.join("\n")}\n`, { mode: 0o600 });
  return ["/usr/bin/env", "-i", "/bin/sh", script];
}

function shellName(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return name;
  throw new AgentError({
    code: "USAGE",
    message: `The variable ${JSON.stringify(name)} cannot be passed into a sandbox or container`,
    hint: "Use a name of letters, digits and underscores",
  });
}
