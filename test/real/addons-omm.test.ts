import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { OhMyMusecode } from "../../agents/addons/oh-my-musecode.js";
import { readContext } from "../../base/context.js";
import { hostPlatform } from "../../base/platform.js";
import { quote, quoteAll } from "../../base/shell-quote.js";
import { addonSpec } from "../../runtime/addon-spec.js";
import { ensureTree } from "../../runtime/store/ensure.js";
import { addMuseForOmm } from "../stand-ins/omm.js";
import { listFiles } from "../support/fake-agent/actions.js";
import { snapshot } from "../support/observe.js";
import { put } from "../support/program.js";
import { type AddonRig, createAddonRig, executors, on } from "./addons-rig.js";

let rig: AddonRig;
const skills = ["cancel", "deep-dive", "deep-interview", "ralph", "ralplan", "team", "trace", "workflow"];

beforeAll(async () => {
  rig = await createAddonRig();
  const { machine } = rig;
  await addMuseForOmm(machine, "settings");
  await machine.kandev.json("install", "muse");
  machine.env.META_API_KEY = "made-up-key";
  // Only the download sees this machine's npm settings and network, and the installer does not.
  const context = readContext({ dir: machine.dir });
  await ensureTree({ ...addonSpec(OhMyMusecode)!, platform: hostPlatform(context) }, context);
  return () => rig[Symbol.asyncDispose]();
});

const add = (home: string) => ["addon", "add", "muse", "oh-my-musecode", "--home", home, "--offline"];
const remove = (home: string) => rig.kandev.json("addon", "remove", "muse", "oh-my-musecode", "--home", home);
const homeAt = (name: string) => join(rig.machine.dir, "homes/muse-acp", name);
const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));

/** Has the agent start the server as Muse would, and gives its list of tools. */
async function toolsOf(server: string[], flags: string[]) {
  const clientInfo = { name: "test", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/list" },
  ].map((message) => quote(JSON.stringify({ jsonrpc: "2.0", ...message })));
  const { stdout } = await run(`printf '%s\\n' ${messages.join(" ")} | ${quoteAll(server)}`, flags);
  return JSON.parse(stdout.trim().split("\n").at(-1)).result.tools.map(({ name }: { name: string }) => name);
}

async function run(command: string, flags: string[]) {
  const { text } = await rig.kandev.json("prompt", "muse", `run ${JSON.stringify({ command })}`, "--offline", ...flags);
  expect(JSON.parse(text)).toMatchObject({ code: 0 });
  return JSON.parse(text);
}

test("[G8] without plugins, the installer leaves skills, hooks and an MCP server that work on every executor", async () => {
  await addMuseForOmm(rig.machine, "settings");
  const home = homeAt("settings");
  const mine = { hooks: [{ type: "command", command: "true" }] };
  const path = put(join(home, ".config/muse/settings.json"), {
    schema_version: 1,
    model: "m",
    hooks: { Stop: [mine] },
  });
  put(join(home, ".config/muse/skills/mine/SKILL.md"), "Mine");
  const [bare, realHome] = [listFiles(home), snapshot(rig.machine.home)];

  expect(await rig.kandev.json(...add("settings"))).toMatchObject({ operation: "added" });
  expect(snapshot(rig.machine.home)).toEqual(realHome);
  expect(readdirSync(join(home, ".config/muse/skills")).sort()).toEqual([...skills, "mine"].sort());
  expect(existsSync(join(home, ".local"))).toBe(false);
  const { model, hooks, mcpServers } = readJson(path);
  expect({ model, first: hooks.Stop[0] }).toEqual({ model: "m", first: mine });
  expect(Object.keys(hooks).sort()).toEqual(["SessionStart", "Stop", "UserPromptSubmit"]);
  expect(await rig.kandev.json(...add("settings"))).toMatchObject({ operation: "unchanged" });

  const { command, args } = mcpServers["omm-state"];
  expect(args[0].startsWith(`${home}/`)).toBe(true);
  for (const executor of executors) {
    const flags = ["--home", "settings", ...on(executor)];
    expect(await toolsOf([command, ...args], flags)).toContain("persona_list");
    await run(`echo {} | ${hooks.SessionStart[0].hooks[0].command}`, flags);
  }

  expect(await remove("settings")).toMatchObject({ operation: "removed", kept: [] });
  expect(listFiles(home)).toMatchObject(bare);
  expect(readdirSync(join(home, ".config/muse")).sort()).toEqual(["settings.json", "skills"]);
  expect(readdirSync(join(home, ".config/muse/skills"))).toEqual(["mine"]);
});

test("[G8] with plugins, Muse gets an approved plugin whose MCP server answers in a container", async () => {
  await addMuseForOmm(rig.machine, "plugins");
  const list = put(join(homeAt("plugins"), ".local/share/muse/plugins/installed.json"), { mine: { enabled: true } });
  const realHome = snapshot(rig.machine.home);
  await rig.kandev.json(...add("plugins"));
  expect(snapshot(rig.machine.home)).toEqual(realHome);

  const { mine, "oh-my-musecode": plugin } = readJson(list);
  expect({ mine, plugin }).toMatchObject({ mine: { enabled: true }, plugin: { approved: true, enabled: true } });
  expect(readdirSync(join(plugin.cache_path, "skills")).sort()).toEqual(skills);
  expect(readdirSync(join(plugin.cache_path, "hooks"))).toContain("session-start.mjs");
  const server = ["node", join(plugin.cache_path, "dist/mcp/state-server.js")];
  expect(await toolsOf(server, ["--home", "plugins", ...on("docker")])).toContain("persona_list");

  await remove("plugins");
  expect(readJson(list)).toEqual({ mine: { enabled: true } });
  expect(existsSync(plugin.cache_path)).toBe(false);
});

test("a skill of the user's with one of its names is not overwritten", async () => {
  await addMuseForOmm(rig.machine, "settings");
  put(join(homeAt("clash"), ".config/muse/skills/team/SKILL.md"), "Mine");
  const before = snapshot(homeAt("clash"));
  const { code, message } = await rig.kandev.error(...add("clash"));
  expect({ code, message }).toEqual({ code: "ADDON_FAILED", message: expect.stringContaining("skills/team/SKILL.md") });
  expect(snapshot(homeAt("clash"))).toEqual(before);
});

test("the installer's refusal under an enterprise policy is passed on", async () => {
  await addMuseForOmm(rig.machine, "policy");
  const { code, message } = await rig.kandev.error(...add("policy"));
  expect({ code, message }).toEqual({
    code: "ADDON_FAILED",
    message: expect.stringContaining("forbid_sandbox_bypass"),
  });
  expect(existsSync(homeAt("policy"))).toBe(false);
});
