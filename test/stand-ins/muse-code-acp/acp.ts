import { execFileSync, spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promptText, select } from "../../support/fake-agent/acp.js";
import { actions } from "../../support/fake-agent/actions.js";
import { type Peer, RpcError } from "../../support/fake-agent/rpc.js";
import { authFile, configRoot, dataRoot, readJson } from "../muse/account.js";
import { createOverlay, toMuseServers } from "./overlay.js";

const PINNED_HOST = "1.4.12";
const MODES = ["default", "readOnly", "plan", "bypassApprovals", "rejectApprovals"];

interface Session {
  cwd: string;
  servers: object;
  mode: string;
  model: string;
  overlay?: string;
}

const fingerprint = (version: string) => `sha256:${createHash("sha256").update(version).digest("hex")}`;

export function adapterMethods(muse: string, version: string, client: Peer): Record<string, (params: any) => unknown> {
  const sessions = new Map<string, Session>();
  const preferences = (sessionId: string) => join(dataRoot(), "muse-code-acp/sessions", `${sessionId}.json`);
  const update = (sessionId: string, update: object) => client.notify("session/update", { sessionId, update });
  const say = (sessionId: string, sessionUpdate: string, text: string) =>
    update(sessionId, { sessionUpdate, content: { type: "text", text } });
  let hostVersion = "";

  const offer = ({ mode, model }: Session) => ({
    modes: { currentModeId: mode, availableModes: MODES.map((id) => ({ id, name: id })) },
    configOptions: [
      select("mode", "mode", MODES, mode),
      select("model", "model", [model]),
      select("reasoningEffort", "thought_level", ["high", "none", "minimal", "low", "medium", "xhigh", "max", "ultra"]),
    ],
  });

  function open(sessionId: string, { cwd, mcpServers }: any) {
    if (!isAbsolute(cwd) || !existsSync(cwd)) throw new RpcError(-32602, "cwd must be absolute and exist");
    const model = readJson(join(configRoot(), "muse/settings.json"))?.model ?? "muse-spark-1.2";
    const saved = readJson(preferences(sessionId));
    sessions.set(sessionId, { cwd, servers: toMuseServers(mcpServers ?? []), mode: "default", model, ...saved });
    return offer(sessions.get(sessionId)!);
  }

  function exportTurns({ sessionId, cwd }: any): { prompt: string; answer: string }[] {
    const folder = mkdtempSync(join(tmpdir(), "muse-export-"));
    spawnSync(muse, ["export", "--session", sessionId, "--out", join(folder, "turns.json")]);
    const turns = readJson(join(folder, "turns.json")) ?? [];
    rmSync(folder, { recursive: true });
    if (turns.length === 0) throw new RpcError(-32602, `Unknown session ${sessionId}`);
    if (turns[0].cwd !== realpathSync(cwd)) throw new RpcError(-32602, "The session belongs to another workspace");
    return turns;
  }

  function choose(sessionId: string, key: string, value: string) {
    const session = sessions.get(sessionId)!;
    const forbidden = value === "bypassApprovals" && process.getuid?.() === 0;
    const planWithServers = value === "plan" && Object.keys(session.servers).length > 0;
    if (key === "mode" && (!MODES.includes(value) || forbidden || planWithServers)) {
      throw new RpcError(-32602, `The mode ${value} is not available`);
    }
    return offer(Object.assign(session, { [key]: value }));
  }

  function startHost(sessionId: string, session: Session) {
    session.overlay = createOverlay(session.model, session.servers);
    const advisory = {
      sdk: `@muse-code/sdk@${PINNED_HOST}`,
      hostVersion,
      minimumHostVersion: "1.1.1",
      verifiedHosts: ["1.1.1", "1.2.1", "1.4.4", "1.4.6", "1.4.7", "1.4.8", PINNED_HOST],
      pinnedFingerprint: fingerprint(PINNED_HOST),
      servedFingerprint: fingerprint(hostVersion),
      matches: hostVersion === PINNED_HOST,
    };
    update(sessionId, { sessionUpdate: "session_info_update", _meta: { "muse/hostCompatibility": advisory } });
  }

  return {
    initialize({ clientCapabilities }) {
      hostVersion = /\d+\.\d+\.\d+/.exec(execFileSync(muse, ["--version"], { encoding: "utf8" }))![0];
      const login = { id: "muse-login", name: "Log in to Muse", type: "terminal", args: ["--cli", "login"] };
      return {
        protocolVersion: 1,
        agentInfo: { name: "@bex-co/muse-code-acp", version },
        agentCapabilities: {
          loadSession: true,
          promptCapabilities: { image: true, embeddedContext: true },
          mcpCapabilities: { http: true },
          sessionCapabilities: { list: {}, close: {}, resume: {}, fork: {} },
          auth: { logout: {} },
        },
        authMethods: [...(clientCapabilities?.auth?.terminal ? [login] : []), { id: "meta-api-key", name: "API key" }],
      };
    },
    authenticate({ methodId }) {
      if (!["muse-login", "meta-api-key"].includes(methodId)) throw new RpcError(-32602, "Unknown method");
      const size = statSync(authFile(), { throwIfNoEntry: false })?.size ?? 0;
      if (!process.env.META_API_KEY && size <= 2) throw new RpcError(-32000, "Authentication required");
    },
    "session/new"(params) {
      const sessionId = randomUUID();
      return { sessionId, ...open(sessionId, params) };
    },
    "session/resume": (params) => exportTurns(params) && open(params.sessionId, params),
    "session/load"(params) {
      for (const { prompt, answer } of exportTurns(params)) {
        say(params.sessionId, "user_message_chunk", prompt);
        say(params.sessionId, "agent_message_chunk", answer);
      }
      return open(params.sessionId, params);
    },
    "session/close": ({ sessionId }) => void sessions.delete(sessionId),
    "session/set_mode": ({ sessionId, modeId }) => choose(sessionId, "mode", modeId) && {},
    "session/set_config_option": ({ sessionId, configId, value }) => choose(sessionId, configId, value),
    "session/prompt"({ sessionId, prompt }) {
      const session = sessions.get(sessionId);
      if (!session) throw new RpcError(-32602, `Unknown session ${sessionId}`);
      if (!session.overlay) startHost(sessionId, session);
      const { status, stdout, stderr } = spawnSync(muse, ["serve"], {
        cwd: session.cwd,
        env: { ...process.env, XDG_CONFIG_HOME: session.overlay },
        input: JSON.stringify({ sessionId, prompt: promptText(prompt) }),
        encoding: "utf8",
      });
      if (status !== 0) throw new RpcError(-32603, `Internal error: muse serve exited with ${status}: ${stderr}`);
      const { answer, error } = JSON.parse(stdout);
      if (error) {
        const recovery = "Run `muse login` or set META_API_KEY";
        const failure = { kind: "authRequired", source: "provider", outcome: "failed", recovery };
        throw new RpcError(-32000, `Authentication required: Muse SDK turn failed: ${error}. ${recovery}`, { failure });
      }
      const { mode, model } = session;
      actions.write({ path: preferences(sessionId), text: JSON.stringify({ mode, model }) });
      say(sessionId, "agent_message_chunk", answer);
      return { stopReason: "end_turn" };
    },
  };
}
