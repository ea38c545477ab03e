import { join } from "node:path";
import { fakeAgentText } from "../support/fake-agent.js";
import { expect, put, test } from "../support/fixture.js";

/** Unpacks itself once, as Copilot does, and notes all that it could see at the time. */
const UNPACKING_AGENT = `#!/usr/bin/env node
const fs = require("node:fs");
const file = process.env.FAKE_CACHE + "/unpacked";
if (!fs.existsSync(file)) {
  fs.mkdirSync(process.env.FAKE_CACHE, { recursive: true });
  fs.writeFileSync(file, JSON.stringify([process.env, process.argv, process.cwd(), fs.readdirSync(process.env.HOME)]));
}
require("./inner.cjs");
`;

test("[G12] a cache that homes share is filled by a run with nothing of the user's, and is read-only", async ({
  machine,
}) => {
  const credentials = { keys: [{ env: "FAKE_API_KEY" }], files: [{ path: "hidden-login" }], keyBeatsLogin: true };
  await machine.addAgent({
    descriptor: { credentials, env: { caches: ["FAKE_CACHE"] } },
    package: { files: { "agent.cjs": UNPACKING_AGENT, "inner.cjs": await fakeAgentText() } },
  });
  put(join(machine.home, "hidden-login"), "token");
  const kandev = machine.kandev.with({ env: { FAKE_API_KEY: "hidden-key" } });
  const first = kandev.run("fake", "--env", "GIVEN=hidden-value", "--", "hidden-argument");
  await first.initialize();
  await first.act("run", { command: 'echo hidden-planted-code > "$FAKE_CACHE/unpacked"' });
  await first.close();

  const [one, two] = await Promise.all(["one", "two"].map((home) => kandev.act(["fake", "--home", home], "report")));
  expect(one.env.FAKE_CACHE).toBe(two.env.FAKE_CACHE);
  const { unpacked } = await kandev.act("fake", "files", { path: one.env.FAKE_CACHE });
  expect(unpacked.mode & 0o222).toBe(0);
  expect(unpacked.text).not.toContain("hidden-");
  expect(unpacked.text).not.toContain(machine.workspace);
});
