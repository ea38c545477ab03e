import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { completions, prepareShell } from "../setup/completion-cases.js";
import { expect, put, test } from "../support/fixture.js";
import { until } from "../support/observe.js";

const shells = {
  "bash --norc": 'eval "$(kandev agent completion bash)"',
  "zsh -f": "bindkey -e; autoload -U compinit; compinit -u; source <(kandev agent completion zsh)",
  "zsh -f -i":
    "bindkey -e; kandev agent completion zsh > ~/_kandev; fpath=(~ $fpath); autoload -U compinit; compinit -u",
  "fish --no-config": "kandev agent completion fish | source",
};

test.for(Object.entries(shells))("Tab completes in %s on a terminal", async ([shell, load], { machine }) => {
  const options = prepareShell(machine);
  const log = put(join(machine.root, "lines"), "");
  put(join(machine.bin, "note"), `#!/bin/sh\necho "$*" >> ${log}\n`);
  const lines = () => readFileSync(log, "utf8").split("\n").slice(0, -1);
  const terminal = spawn("script", ["-qec", shell, "/dev/null"], {
    ...options,
    env: { ...options.env, TERM: "xterm" },
  });
  const closed = once(terminal, "close");
  terminal.stdout.resume();
  try {
    // Ctrl-A goes to the start of the line, so that the line is noted and not run.
    const keys = [`${load}; note ready\n`, ...Object.keys(completions).map((typed) => `${typed}\t\u0001note \n`)];
    for (const [index, typed] of keys.entries()) {
      terminal.stdin.write(typed);
      await until(() => lines().length > index);
    }
  } finally {
    terminal.kill();
    await closed;
  }
  expect(lines()).toEqual(["ready", ...Object.values(completions)]);
});
