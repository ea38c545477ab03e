import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RpcError } from "../../support/fake-agent/rpc.js";
import { configRoot, readJson } from "../muse/account.js";

const pairs = (list: { name: string; value: string }[] = []) =>
  Object.fromEntries(list.map(({ name, value }) => [name, value]));

export function toMuseServers(servers: any[]) {
  const entries = servers.map(({ name, type = "stdio", command, args, env, url, headers }) => {
    if (type === "sse" || (url && new URL(url).username)) throw new RpcError(-32602, `Unsupported MCP server ${name}`);
    const fields = type === "http" ? { url, headers: pairs(headers) } : { command, args, env: pairs(env) };
    return [name, { type, ...fields, mode: "required" }];
  });
  return Object.fromEntries(entries);
}

function linkAll(from: string, to: string, except: string) {
  mkdirSync(to, { recursive: true });
  for (const name of existsSync(from) ? readdirSync(from) : []) {
    if (name !== except) symlinkSync(join(from, name), join(to, name));
  }
}

/** A config folder in the temp folder: links to the real one, and a copy of the settings with the session's servers. */
export function createOverlay(model: string, servers: object) {
  const overlay = mkdtempSync(join(tmpdir(), "muse-code-acp-"));
  process.on("exit", () => rmSync(overlay, { recursive: true, force: true }));
  linkAll(configRoot(), overlay, "muse");
  linkAll(join(configRoot(), "muse"), join(overlay, "muse"), "settings.json");
  const { mcp_servers, ...settings } = readJson(join(configRoot(), "muse/settings.json")) ?? { schema_version: 1 };
  const mcpServers = { ...mcp_servers, ...settings.mcpServers, ...servers };
  const merged = JSON.stringify({ ...settings, model, reasoning_effort: "high", mcpServers });
  writeFileSync(join(overlay, "muse/settings.json"), merged, { mode: 0o600 });
  return overlay;
}
