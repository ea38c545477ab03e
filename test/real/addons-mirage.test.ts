import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { listenIn } from "../support/listen-in.js";
import { type MockModel, shellRequest, startMockModel } from "../support/mock-model.js";
import { put } from "../support/program.js";
import { useMockModel } from "../support/real-agents.js";
import { type AddonRig, createAddonRig, executors, on } from "./addons-rig.js";

let rig: AddonRig;
let model: MockModel;

// The mock model repeats any codeword that it is shown, and this one is in no file on any disk.
const workspaceModule = `import { MountMode, RAMResource, Workspace } from "@struktoai/mirage-node";
const workspace = new Workspace({ "/": new RAMResource() }, { mode: MountMode.WRITE });
await workspace.fs.writeFile("/only-here.txt", ["codeword", "oasis"].join("-"));
export default workspace;
`;

beforeAll(async () => {
  rig = await createAddonRig();
  model = await startMockModel(await listenIn(rig.network));
  Object.assign(rig.machine.env, useMockModel("opencode-acp", model.url, rig.machine.home));
  const file = put(join(rig.machine.root, "mine.ts"), workspaceModule);
  await Promise.all([
    rig.online.json("install", "opencode"),
    rig.online.json("addon", "add", "opencode", "mirage", "--file", `workspace=${file}`),
  ]);
  return async () => {
    await model[Symbol.asyncDispose]();
    await rig[Symbol.asyncDispose]();
  };
});

const shell = async (command: string, ...flags: string[]) =>
  (await rig.kandev.json("prompt", "opencode", shellRequest(command), "--offline", ...flags)).text;

test.each(executors)("OpenCode reads a file that exists only in the Mirage workspace, on %s", async (executor) => {
  expect(await shell("cat /only-here.txt", ...on(executor))).toContain("Heard: codeword-oasis");
});

test("[G7] it works on after a repair has moved the tree, locally and in a container at once", async () => {
  const packages = join(rig.homeOf("opencode-acp"), ".config/opencode/mirage/node_modules");
  const before = realpathSync(packages);
  rmSync(join(before, "@struktoai/mirage-node/dist/index.js"));
  expect(await rig.kandev("verify", "opencode")).toMatchObject({ exitCode: 1 });
  await rig.kandev.json("repair", "opencode", "--offline");
  await rig.kandev.json("prune");

  const answers = await Promise.all([shell("cat /only-here.txt"), shell("cat /only-here.txt", ...on("docker"))]);
  for (const answer of answers) expect(answer).toContain("Heard: codeword-oasis");
  expect(realpathSync(packages)).not.toBe(before);
  expect(await rig.kandev("verify", "opencode")).toMatchObject({ exitCode: 0 });
});

test("the default workspace is in RAM, and removal gives OpenCode its own tools back", async () => {
  const { workspace } = rig.machine;
  expect(await rig.kandev.json("addon", "add", "opencode", "mirage")).toMatchObject({ operation: "replaced" });
  const answer = await shell("echo sand > /note.txt; echo codeword-$(cat /note.txt); echo real > on-disk");
  expect(answer).toContain("Heard: codeword-sand");
  expect(existsSync(join(workspace, "on-disk"))).toBe(false);

  expect(await rig.kandev.json("addon", "remove", "opencode", "mirage")).toMatchObject({ kept: [] });
  const left = readdirSync(join(rig.homeOf("opencode-acp"), ".config/opencode"));
  expect(left.filter((name) => !name.startsWith("."))).toEqual(["opencode.json"]);
  await shell("echo real > on-disk", "--approve");
  expect(readFileSync(join(workspace, "on-disk"), "utf8")).toBe("real\n");
});
