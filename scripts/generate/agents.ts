import { builtInAgents } from "../../agents/catalog.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { shippedVersion } from "../../agents/shipped-versions.js";
import { fullTurnAgents, handshakeAgents, standInAgents } from "../../test/support/real-agents.js";

/** The text of docs/agents.md. */
export function agentsPage(): string {
  return `# Agents

<!-- Made by \`npm run generate\` from agents/catalog/ and scripts/generate/agents.ts. -->

Name an agent by its id or its name. \`kandev agent show <agent>\` prints its whole descriptor.

${table(["Agent", "Id", "Source", "Checked by"], (agent) => [`\`${agent.id}\``, source(agent), evidence(agent)])}

| Checked by | Meaning |
| --- | --- |
| full turn | The test suite installs the real agent, has it run a shell command for a mock model, and resumes the session in a new process |
| handshake | The test suite installs the real agent and takes it through \`initialize\` and \`session/new\` with no account |
| stand-in | The tests run a stand-in written from public sources, never the real program |
| documents only | The program was never run, and the descriptor's details are not all confirmed by the vendor; the tests put a fake agent in the program's place |

All of this is on Linux x64. No agent was run with a real account or provider.

## Logins and credentials

\`kandev agent login <agent>\` starts the agent's own login in its isolated home. A login of yours is copied into a home only
if a copy is harmless. One whose refresh token works once, or may, stays behind, as does one in a keychain.

${table(["Agent", "Login", "Variables", "Files"], (agent) => [login(agent), keys(agent), files(agent)])}

Other variables reach an agent only if they choose its provider, model or rules (\`env.pass\` in its descriptor), or with
\`--env NAME\`.

## Limits

| Agent | Limit |
| --- | --- |
| Claude, Gemini | Bedrock and Vertex stay selected, but your general AWS or Google Cloud credentials take \`--env\` |
| Claude | Hooks do not come along, since they name programs of the real home. \`home sync\` copies the whole settings file |
| Codex | A custom provider's \`env_key\` takes \`--env\`, unless it is one of the variables above |
| Copilot | \`GH_TOKEN\` and \`GITHUB_TOKEN\` open your repositories too, so they take \`--env\` |
| OpenCode, Kilocode | With no model in their settings and no credential at all they use their vendor's free hosted model, as they do outside. A launch stops if that would happen only because your login cannot be copied |
| OpenCode, Pi | They have no asking mode, and a resumed session runs its tools in the folder where it began |
| Pi | Extensions, and so any rules that they enforce, come along only with \`home sync\` |
| Gemini, Qwen, Pi | Your own list of trusted folders, if you have one, replaces the home's at every launch |
| Goose, Hermes, omp, Amp | Your own settings file, if you have one, replaces the home's at every launch |
| Grok | On Windows the package unpacks its binary into each home and keeps running that copy; use a new home after \`pin\` |
| MiniMax | Installing downloads or compiles \`better-sqlite3\`. A login is tied to its folder, so log in inside each home |
| Kiro, Trae, omp | Their logins are in a database or keyring, so \`list\` cannot see them |
| omp | Its tree, with the Bun that it runs on, takes over 1 GB. Provider keys take \`--env\`, since one might pay in place of such a login |
| Antigravity | Sign in from the ACP client. The descriptor names the program of Linux and macOS |
`;
}

function table(head: readonly string[], cells: (agent: AgentDescriptor) => string[]): string {
  const name = ({ name, website }: AgentDescriptor): string => (head.includes("Id") ? `[${name}](${website})` : name);
  const rows = [head, head.map(() => "---"), ...builtInAgents.map((agent) => [name(agent), ...cells(agent)])];
  return rows.map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function source({ adapter, native }: AgentDescriptor): string {
  const packages = adapter ? [adapter, ...(adapter.companions ?? [])] : [];
  const pins = packages.map((entry) => `\`${entry.package}@${shippedVersion(entry)}\``);
  return [...pins, ...(native ? [`your \`${native.command}\``] : [])].join(" and ");
}

function evidence({ id }: AgentDescriptor): string {
  if (id in fullTurnAgents) return "full turn";
  if (id in handshakeAgents) return "handshake";
  return standInAgents.some((standIn) => standIn === id) ? "stand-in" : "documents only";
}

function login({ login, credentials }: AgentDescriptor): string {
  const way = login && (login.instructions ?? `\`${login.args.join(" ")}\``);
  return [way, credentials?.token && "or `--token`"].filter(Boolean).join(", ");
}

function keys({ credentials }: AgentDescriptor): string {
  return (credentials?.keys ?? []).map(({ env }) => `\`${env}\``).join(", ");
}

function files({ credentials }: AgentDescriptor): string {
  const described = (credentials?.files ?? []).map(({ path, singleUse }) => {
    if (!singleUse) return `\`${path}\``;
    return `\`${path}\` (${singleUse === true ? "stays behind" : "OAuth logins stay behind"})`;
  });
  return described.join(", ");
}
