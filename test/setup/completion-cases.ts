import { join } from "node:path";
import { put } from "../support/fixture.js";
import { CLI } from "../support/kandev.js";
import type { Machine } from "../support/machine.js";

/** What is typed, and the line after one Tab. */
export const completions = {
  "kandev agent doc": "kandev agent doctor",
  "kandev agent home sy": "kandev agent home sync",
  "kandev agent install --nat": "kandev agent install --native",
  "kandev agent run --home x cla": "kandev agent run --home x claude-acp",
  "kandev agent install pi my-o": "kandev agent install pi my-own",
  "kandev agent run pi --executor pod": "kandev agent run pi --executor podman",
  "kandev agent run pi --executor=sand": "kandev agent run pi --executor=sandbox",
  "kandev agent addon add muse oh-": "kandev agent addon add muse oh-my-musecode",
  "kandev agent import regi": "kandev agent import registry.json",
};

export function prepareShell(machine: Machine) {
  // A line that is run by mistake does nothing.
  put(join(machine.bin, "kandev"), `#!/bin/sh\n[ "$2" = completion ] && exec '${process.execPath}' '${CLI}' "$@"\n`);
  put(join(machine.workspace, "registry.json"), "");
  machine.addDescriptor({
    id: "my-own",
    name: "Mine",
    description: "It's: $(mine)",
    native: { command: "x", acp: [] },
  });
  return { env: machine.env, cwd: machine.workspace, encoding: "utf8" } as const;
}
