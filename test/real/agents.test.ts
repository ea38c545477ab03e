import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { quoteAll } from "../../base/shell-quote.js";
import { CLI } from "../support/kandev.js";
import { shellRequest } from "../support/mock-model.js";
import { snapshot } from "../support/observe.js";
import { put } from "../support/program.js";
import { createRealMachine, node24 } from "../support/real-agent-machine.js";
import { type FullTurnAgent, fullTurnAgents, handshakeAgents, mockKey, useMockModel } from "../support/real-agents.js";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "kar-real-")));
const store = process.env.KANDEV_TEST_STORE ?? join(scratch, "store");
const acpx = join(scratch, "node_modules/.bin/acpx");
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.each(Object.keys(fullTurnAgents) as FullTurnAgent[])("%s", (agent) => {
  let machine: Awaited<ReturnType<typeof createRealMachine>>;
  beforeAll(async () => {
    machine = await createRealMachine(store);
    await machine.install(agent);
    Object.assign(machine.env, useMockModel(agent, machine.network.model.url, machine.home), { GH_TOKEN: "decoy" });
    return () => machine[Symbol.asyncDispose]();
  });
  const read = (name: string) => readFileSync(join(machine.workspace, name), "utf8");

  test("[G8] [G9] [G11] [F26] [F36] runs a tool with the user's provider and Node, then resumes in a new process", async () => {
    const realHome = snapshot(machine.home);
    const command = shellRequest("env > tool-env; node -p process.execPath > tool-node");
    const first = await machine.kandev.json("prompt", agent, `codeword-apple ${command}`, "--approve");
    expect(first).toMatchObject({ stopReason: "end_turn", text: expect.stringContaining("Heard: codeword-apple") });
    expect(machine.network.model.requests.map(({ key }) => key)).toContain(mockKey);

    expect(read("tool-node").trim()).toBe(process.execPath);
    expect(read("tool-env")).toContain(`HOME=${join(machine.dir, "homes")}`);
    expect(read("tool-env")).not.toMatch(
      /^(NODE_OPTIONS|NODE_COMPILE_CACHE|BUN_JSC_\w+|npm_config_offline|GH_TOKEN)=/m,
    );

    const second = await machine.kandev.json("prompt", agent, "codeword-pear", "--resume", first.sessionId);
    expect(second).toMatchObject({ sessionId: first.sessionId, stopReason: "end_turn" });
    expect(second.text).toContain("Heard: codeword-apple codeword-pear");
    expect(snapshot(machine.home)).toEqual(realHome);
  });

  test("completes a turn for acpx, an outside client", async () => {
    await installAcpx();
    const agentCommand = quoteAll([process.execPath, CLI, "agent", "run", agent]);
    const prompt = `codeword-plum ${shellRequest("echo done > by-acpx")}`;
    const [enter, ...inside] = machine.network.enter;
    const { stdout } = await execa(
      enter,
      [...inside, node24(), acpx, "--agent", agentCommand, "--approve-all", "--format", "quiet", "exec", prompt],
      { env: machine.env, extendEnv: false, cwd: machine.workspace, stdin: "ignore" },
    );
    expect(stdout).toContain("Heard: codeword-plum");
    expect(read("by-acpx")).toBe("done\n");
  });
});

let acpxInstalled: Promise<unknown> | undefined;
function installAcpx() {
  acpxInstalled ??= execa("npm", ["install", "--ignore-scripts", "--prefix", scratch, "acpx@0.19.1"]);
  return acpxInstalled;
}

test.each(Object.entries(handshakeAgents))("%s passes a handshake with no account", async (agent, status) => {
  await using machine = await createRealMachine(store);
  await machine.install(agent);
  const realHome = snapshot(machine.home);
  expect(await machine.kandev.json("probe", agent)).toMatchObject({ status });
  expect(snapshot(machine.home)).toEqual(realHome);
  expect(await machine.kandev("verify", agent)).toMatchObject({ exitCode: 0 });
});

test.each(["gemini", "copilot-acp"])("[G12] %s starts from primed code in a new home", async (agent) => {
  await using machine = await createRealMachine(store);
  await machine.install(agent);
  // Node 20 has no compile cache.
  const kandev = machine.kandevOn(node24());
  await kandev.json("probe", agent);
  const launch = kandev.run(agent, "--home", "new", "--env", "NODE_DEBUG_NATIVE=COMPILE_CACHE");
  await launch.initialize();
  const { stderr } = await launch.close();
  expect(stderr).toContain("was accepted");
  expect(stderr).not.toContain("was rejected");
  expect(readdirSync(join(machine.dir, "homes"), { recursive: true }).join()).not.toContain("copilot/pkg");
});

describe("the user's deny rules", () => {
  const rules: [FullTurnAgent, string, string | object][] = [
    ["claude-acp", ".claude/settings.json", { permissions: { deny: ["Bash(touch:*)"] } }],
    ["codex-acp", ".codex/rules/mine.rules", 'prefix_rule(pattern = ["touch"], decision = "forbidden")\n'],
    [
      "gemini",
      ".gemini/policies/mine.toml",
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch"\ndecision = "deny"\npriority = 900\n',
    ],
    ["opencode-acp", ".config/opencode/opencode.jsonc", '// Mine\n{ "permission": { "bash": { "touch *": "deny" } } }'],
    ["qwen-acp", ".qwen/settings.json", { permissions: { deny: ["Bash(touch *)"] } }],
  ];

  test.each(rules)("[G11] bind %s in its isolated home", async (agent, path, content) => {
    await using machine = await createRealMachine(store);
    await machine.install(agent);
    const kandev = machine.kandev.with({ env: useMockModel(agent, machine.network.model.url, machine.home) });
    const touch = (name: string) => kandev.json("prompt", agent, shellRequest(`touch ${name}`), "--approve");
    await touch("before");
    put(join(machine.home, path), content);
    expect(await touch("after")).toMatchObject({ stopReason: "end_turn" });
    expect(readdirSync(machine.workspace).filter((name) => !name.startsWith("."))).toEqual(["before"]);
  });
});

test("[G12] Codex signs in with a plain OPENAI_API_KEY, and does not save it", async () => {
  await using machine = await createRealMachine(store);
  await machine.install("codex-acp");
  const { url, requests } = machine.network.model;
  put(join(machine.home, ".codex/config.toml"), `model = "mock-model"\nopenai_base_url = "${url}/v1"\n`);
  const turn = await machine.kandev.with({ env: { OPENAI_API_KEY: mockKey } }).json("prompt", "codex", "codeword-fig");
  expect(turn.text).toContain("Heard: codeword-fig");
  expect(requests.map(({ key }) => key)).toContain(mockKey);
  const saved = snapshot(join(machine.dir, "homes")).filter(({ content }) => content.includes(mockKey));
  expect(saved.map(({ name }) => name)).toEqual([]);
});

test("[F19] Codex's terminal UI starts no server that updates itself", async () => {
  await using machine = await createRealMachine(store);
  await machine.install("codex-acp");
  const { stdout } = await machine.kandev("tui", "codex", "--", "features", "list");
  expect(stdout).toMatch(/^daemon_auto_start .* false$/m);
});
