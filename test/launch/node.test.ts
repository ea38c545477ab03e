import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { createMachine } from "../support/machine.js";
import { put } from "../support/program.js";

const machine = await createMachine();
afterAll(() => machine[Symbol.asyncDispose]());
const { kandev, home, bin } = machine;
await machine.addAgent({ id: "future", package: { manifest: { engines: { node: ">=98" } } } });
await machine.addAgent({ id: "plain" });

/** The real Node, claiming another version and path. */
function addNode(path: string, version: string) {
  const claim = `Object.defineProperty(process.versions, "node", { value: "${version}" }); process.execPath = "${path}";`;
  return put(path, `#!/bin/sh\nexec '${process.execPath}' --require '${put(`${path}.cjs`, claim)}' "$@"\n`);
}

beforeEach(() => {
  for (const folder of [home, bin]) rmSync(folder, { recursive: true, force: true });
  put(join(home, ".profile"), "");
});

describe("[F14] the adapter's Node", () => {
  test("[F36] it is ours when that fits, and the agent's commands still get the user's `node`", async () => {
    put(join(bin, "node"), "#!/bin/sh\necho the-projects-node\nexit 1\n");

    const agent = kandev.run("plain");
    expect((await agent.act("report")).node.path).toBe(process.execPath);
    expect((await agent.act("run", { command: "node" })).stdout).toBe("the-projects-node\n");
    await agent.close();
  });

  test("when none fits, the error names the range and the agent never starts", async () => {
    addNode(join(home, ".nvm/versions/node/v97.0.0/bin/node"), "97.0.0");
    const starts = machine.journal().length;

    expect(await kandev.error("probe", "future")).toMatchObject({
      code: "NODE_TOO_OLD",
      message: expect.stringContaining(">=98"),
    });
    expect(machine.journal()).toHaveLength(starts);
  });

  test("one that fits is taken from further down PATH, whose order stays", async () => {
    addNode(join(bin, "node"), "18.0.0");
    const PATH = `${machine.env.PATH}:${join(addNode(join(home, "opt/node"), "98.1.0"), "..")}`;

    expect(await kandev.with({ env: { PATH } }).act("future", "report")).toMatchObject({
      node: { version: "98.1.0" },
      env: { PATH },
    });
  });

  test.for([
    ["nvm", ".nvm/versions/node/v99.0.0/bin/node"],
    ["fnm", ".local/share/fnm/node-versions/v99.0.0/installation/bin/node"],
    ["Volta", ".volta/tools/image/node/99.0.0/bin/node"],
    ["mise", ".local/share/mise/installs/node/99.0.0/bin/node"],
    ["asdf", ".asdf/installs/nodejs/99.0.0/bin/node"],
  ])("one that fits is found under %s", async ([, path]) => {
    addNode(join(home, path!), "99.0.0");

    expect((await kandev.json("run", "future", "--dry-run")).argv[0]).toBe(join(home, path!));
  });

  test("the descriptor gives the range of a package that has none", async () => {
    const adapter = { package: "plain-acp", version: "1.0.0", node: ">=98" };
    machine.addDescriptor({ id: "silent", name: "Silent", adapter });

    expect((await kandev.error("probe", "silent")).code).toBe("NODE_TOO_OLD");
  });
});
