import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { pruneTrees, TREES_KEPT } from "../../runtime/executors/remote/target/prune-trees.js";
import { ssh } from "../../runtime/executors/ssh/ssh.js";
import { fakeAgentPackage } from "../support/fake-agent.js";
import { expect, put, test } from "../support/fixture.js";
import type { Machine } from "../support/machine.js";
import { isRunning, until } from "../support/observe.js";

const FAKE = ["fake", "--executor", "ssh", "--host", "far"];

/** An `ssh` that runs its command here, in an account of another folder. test/real has the real one. */
function addTarget({ bin, root }: Machine) {
  const far = join(root, "far");
  const log = put(join(root, "connections"), "");
  const env = `HOME=${far} KANDEV_AGENT_DIR=${far} PATH=${far}/bin:${dirname(process.execPath)}:/usr/bin:/bin`;
  put(join(bin, "ssh"), `#!/bin/sh\necho >>${log}\nfor last; do :; done\nexec env -i ${env} /bin/sh -c "$last"\n`);
  const store = join(far, "data/received/v1");
  return {
    far,
    store,
    connections: () => readFileSync(log, "utf8").length,
    file: (name: string) => join(store, readdirSync(store)[0]!, "node_modules/fake-acp", name),
  };
}

test("[G7] a tree is sent once, and again only when the target's copy is damaged", async ({ machine, kandev }) => {
  await machine.addAgent({ settings: { requires: ["./lazy.cjs"] } });
  const target = addTarget(machine);
  const sent = async () => {
    const agent = kandev.run(...FAKE);
    await agent.initialize();
    return (await agent.close()).stderr.includes("Sending");
  };
  expect([await sent(), await sent()]).toEqual([true, false]);
  expect(target.connections()).toBe(3);
  await machine.registry.stop();

  chmodSync(target.file("agent.cjs"), 0o755);
  appendFileSync(target.file("agent.cjs"), "\n");
  expect(await sent()).toBe(true);
  // The cheap check does not watch this one. The agent's early failure leads to the full check.
  rmSync(target.file("lazy.cjs"));
  expect([await sent(), await sent()]).toEqual([true, false]);
  expect(readdirSync(target.store)).toHaveLength(2);
});

test("[G5] first launches at once all start, and leave one tree", async ({ machine, kandev }) => {
  await machine.addAgent();
  await kandev.json("install", "fake");
  const target = addTarget(machine);
  await Promise.all([1, 2, 3].map(() => kandev.act(FAKE, "import")));
  expect(readdirSync(target.store)).toHaveLength(2);
});

test("[G1] files that differ from the digest are refused on arrival, repaired here and sent again", async ({
  machine,
  kandev,
}) => {
  await machine.addAgent();
  const { path } = await kandev.json("install", "fake");
  const target = addTarget(machine);
  const lazy = join(path, "node_modules/fake-acp/lazy.cjs");
  chmodSync(lazy, 0o644);
  put(lazy, 'module.exports = "6.6.6"');

  expect(await kandev.act(FAKE, "import")).toEqual({ value: "1.0.0" });
  expect(readdirSync(target.store)).toHaveLength(2);
});

test("[G3] a pin can be probed on the target", async ({ machine, kandev, registry }) => {
  await machine.addAgent();
  registry.publish(await fakeAgentPackage({ version: "2.0.0" }));
  const { store } = addTarget(machine);
  expect(await kandev.json("pin", "fake", "2.0.0", ...FAKE.slice(1))).toMatchObject({ version: "2.0.0" });
  expect(readdirSync(store)).toHaveLength(2);
});

test("a native CLI is the target's own, and is looked for again when it has moved", async ({ machine, kandev }) => {
  const program = readFileSync(await machine.addNativeAgent(), "utf8");
  const { far } = addTarget(machine);
  expect(await kandev.error("probe", ...FAKE)).toMatchObject({
    code: "NATIVE_CLI_MISSING",
    hint: expect.stringContaining("ssh far"),
  });

  const first = put(join(far, "bin/fake-cli"), program);
  expect(await kandev.act(FAKE, "report")).toMatchObject({ script: first, cwd: join(far, "data/workspace") });
  rmSync(first);
  const second = put(join(far, ".local/bin/fake-cli"), program);
  expect(await kandev.act(FAKE, "report")).toMatchObject({ script: second });
});

test("[G14] what a killed supervisor left is ended by the next launch", async ({ machine, kandev }) => {
  const { far } = addTarget(machine);
  put(join(far, "bin/fake-cli"), readFileSync(await machine.addNativeAgent(), "utf8"));
  const agent = kandev.run(...FAKE, "--home", "temporary", "--env", 'FAKE_AGENT={"stubborn":true}');
  const { pid, home, temp } = await agent.act("report");
  const { stdout } = await agent.act("run", { command: ["ps", "-o", "ppid=", "-p", `${pid}`] });
  process.kill(Number(stdout), "SIGKILL");
  expect((await agent.exited).stderr).toContain("was lost");

  await kandev.act(FAKE, "report");
  await until(() => !isRunning(pid));
  expect([home, temp].filter(existsSync)).toEqual([]);
});

test("[G13] what cannot be honoured is refused, and no agent starts", async ({ machine, kandev }) => {
  const { far } = addTarget(machine);
  put(join(far, "bin/fake-cli"), readFileSync(await machine.addNativeAgent(), "utf8"));
  const refusal = async (...flags: string[]) => (await kandev.error("probe", ...FAKE, ...flags)).message;

  expect(await refusal("--network", "none")).toContain("cannot enforce `--network none`");
  expect(await refusal("--mount", machine.workspace)).toContain("--mount");
  expect(await refusal("--cwd", "/no such folder")).toMatch(/^On the host `far`.* \/no such folder does not exist/);
  expect(machine.journal()).toEqual([]);
});

test("a missing client is named", async ({ machine, kandev }) => {
  await machine.addNativeAgent();
  const bare = kandev.with({ env: { PATH: machine.bin } });
  expect((await bare.error("probe", ...FAKE)).message).toBe("`ssh` is not on PATH");
  expect((await bare.error("probe", "fake", "--executor", "kubernetes")).message).toBe("`kubectl` is not on PATH");
});

test.for(["", "-V", "-oPort=1", "me@-V", "two words", "a;b", "$(a)"])("%j is not taken for a host", (host) => {
  expect(() => ssh({ host })).toThrow(expect.objectContaining({ code: "USAGE" }));
});

test.for([" build ", "me@build.example.org", "ssh://me@[::1]:2222", "bücher"])("%j is a host", (host) => {
  expect(ssh({ host }).settings).toEqual({ host: host.trim() });
});

test("[F24] a target keeps the trees that were used last, and all that are in use", ({ machine }) => {
  const store = join(machine.root, "store");
  const add = (name: string, hoursAgo: number) => {
    mkdirSync(join(store, name), { recursive: true });
    const time = new Date(Date.now() - hoursAgo * 3_600_000);
    utimesSync(name.includes(".") ? join(store, name) : put(join(store, `${name}.json`), {}), time, time);
    return name;
  };
  const folders = () => readdirSync(store).filter((name) => !name.endsWith(".json"));
  const idle = Array.from({ length: 10 }, (_, index) => add(`idle${index}`, 2 + index));
  add("x.abandoned.draft", 2);
  add("x.arriving.draft", 0);
  pruneTrees(store);
  expect(folders()).toEqual([...idle.slice(0, TREES_KEPT - 1), "x.arriving.draft"]);

  const busy = Array.from({ length: 10 }, (_, index) => add(`busy${index}`, 0.1));
  pruneTrees(store);
  expect(folders()).toEqual([...busy, "x.arriving.draft"]);
  expect(readdirSync(store)).toHaveLength(21);
});

test("[G11] an inherited key does not silently pay in place of the login in a home there", async ({
  machine,
  kandev,
}) => {
  const credentials = { keys: [{ env: "FAKE_KEY" }], files: [{ path: ".fake/auth.json" }] };
  await machine.addAgent({ descriptor: { credentials } });
  const { far } = addTarget(machine);
  machine.env.FAKE_KEY = "a-made-up-key";
  const key = async (...flags: string[]) => (await kandev.act([...FAKE, ...flags], "report")).env.FAKE_KEY;
  expect(await key()).toBe("a-made-up-key");

  put(join(far, "homes/fake/default/.fake/auth.json"), { token: "the-home's-own" });
  expect(await kandev.error("probe", ...FAKE)).toMatchObject({
    code: "AUTH_REQUIRED",
    hint: expect.stringContaining("--auth file"),
  });
  expect([await key("--auth", "file"), await key("--auth", "env")]).toEqual([undefined, "a-made-up-key"]);
});

test("[G11] a stored token gives way to a login of the remote home's own", async ({ machine, kandev }) => {
  await machine.addAgent({
    descriptor: { credentials: { token: "FAKE_TOKEN", files: [{ path: ".fake/auth.json" }] } },
  });
  const { far } = addTarget(machine);
  await kandev.with({ input: "a-made-up-token" }).json("login", "fake", "--token");
  const token = async () => (await kandev.act(FAKE, "report")).env.FAKE_TOKEN;
  expect(await token()).toBe("a-made-up-token");

  put(join(far, "homes/fake/default/.fake/auth.json"), { token: "the-home's-own" });
  expect(await token()).toBeUndefined();
});
