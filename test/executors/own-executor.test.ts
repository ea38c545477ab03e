import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, put, test } from "../support/fixture.js";

test("the manual's example of a host's own executor starts an agent through its wrapper", async ({ machine }) => {
  const manual = readFileSync(new URL("../../docs/executors.md", import.meta.url), "utf8");
  const library = new URL("../../dist/lib/index.js", import.meta.url).href;
  const example = /```js\n(.*?)```/s.exec(manual)![1]!.replace("kandev-agent-registry", library);
  const agent = await machine.addNativeAgent();
  const seen = join(machine.root, "seen");
  put(join(machine.bin, "nice"), `#!/bin/sh\necho "$*" > ${seen}\nshift 2\nexec "$@"\n`);

  const options = { env: machine.env, extendEnv: false, cwd: machine.workspace };
  const { stdout } = await execa(process.execPath, [put(join(machine.root, "host.mjs"), example), "fake"], options);
  expect(stdout).toBe("ok");
  expect(readFileSync(seen, "utf8")).toBe(`-n 10 ${agent} acp\n`);
});
