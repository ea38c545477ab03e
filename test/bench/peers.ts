import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtInAgents } from "../../agents/catalog.js";
import { shippedVersion } from "../../agents/shipped-versions.js";
import { node24 } from "../support/real-agent-machine.js";

const PEERS = { pnpm: "12.31.0", bun: "1.5.0" };

/** The adapters that the launcher and installer were profiled on, and some that they were not. */
export const tuned = ["claude-acp", "codex-acp", "gemini", "copilot-acp", "opencode-acp", "pi-acp", "qwen-acp"];
export const untuned = ["auggie", "droid-acp", "kilocode-acp", "qoder-acp"];

export const chosen = (agents: string[]) =>
  agents.filter((id) => process.env.BENCH_AGENTS?.split(",").includes(id) ?? true);

/** Installs pnpm and bun, and gives a PATH on which every contender finds Node 24 and its npm first. */
export function peersPath(): string {
  const folder = join(import.meta.dirname, "../../.cache/peers");
  const path = [dirname(node24()), join(folder, "node_modules/.bin"), "/usr/bin", "/bin"].join(":");
  if (!existsSync(join(folder, "node_modules/.bin/bun"))) {
    mkdirSync(folder, { recursive: true });
    const specs = Object.entries(PEERS).map(([name, version]) => `${name}@${version}`);
    // Their install scripts put the native binaries in place of Node shims.
    execFileSync("npm", ["install", "--silent", "--prefix", folder, ...specs], { env: { ...process.env, PATH: path } });
  }
  return path;
}

export function peerVersions(): string {
  const env = { PATH: peersPath(), HOME: process.env.HOME };
  const versionOf = (tool: string) => execFileSync(tool, ["--version"], { env, encoding: "utf8" }).trim();
  return ["node", "npm", "pnpm", "bun"].map((tool) => `${tool} ${versionOf(tool).replace("v", "")}`).join(", ");
}

export function adapterOf(id: string) {
  const { adapter } = builtInAgents.find((agent) => agent.id === id)!;
  const specs = [adapter!, ...(adapter!.companions ?? [])].map((entry) => `${entry.package}@${shippedVersion(entry)}`);
  return { name: adapter!.package, specs, args: adapter!.args ?? [] };
}

/** The folder in which `npx` has put the only package set that this home has run. */
export function npxFolder(home: string): string {
  const cache = join(home, ".npm/_npx");
  return join(cache, readdirSync(cache)[0]!);
}
