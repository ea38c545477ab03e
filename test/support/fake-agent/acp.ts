import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { actions, answerPrompt } from "./actions.js";
import { type Peer, RpcError } from "./rpc.js";
import type { FakeSettings } from "./settings.js";

export interface FakeSession {
  sessionId: string;
  cwd: string;
  mcpServers: object[];
  model?: string;
  mode?: string;
  prompts: string[];
}

export function select(id: string, category: string, values: string[], currentValue = values[0]) {
  const options = values.map((value) => ({ value, name: value }));
  return { id, name: id, category, type: "select", currentValue, options };
}

export const promptText = (prompt: { text?: string }[]) => prompt.map(({ text }) => text ?? "").join("");

/** The fake agent's ACP methods by name, with each action as `_fake/<action>`. */
export function acpMethods(settings: FakeSettings, client: Peer): Record<string, (params: any) => unknown> {
  const { name = "fake-acp", version = "1.0.0", models = ["small", "large"], modes = ["auto", "ask"] } = settings;
  const sessions = new Map<string, FakeSession>();
  const handshakes: object[] = [];
  let cancel = () => {};

  const fileOf = (sessionId: string) => join(homedir(), ".fake/sessions", `${encodeURIComponent(sessionId)}.json`);
  const say = (sessionId: string, sessionUpdate: string, text: string) =>
    client.notify("session/update", { sessionId, update: { sessionUpdate, content: { type: "text", text } } });

  function offer({ model, mode }: FakeSession) {
    const availableModels = models.map((modelId) => ({ modelId, name: modelId }));
    return {
      ...(mode && { modes: { currentModeId: mode, availableModes: modes.map((id) => ({ id, name: id })) } }),
      ...(settings.legacyModels
        ? { models: { currentModelId: model, availableModels } }
        : { configOptions: model ? [select("model", "model", models, model)] : [] }),
    };
  }

  function choose(sessionId: string, key: "model" | "mode", value: string) {
    if (!(key === "model" ? models : modes).includes(value)) throw new RpcError(-32602, `Unknown ${key} ${value}`);
    return offer(Object.assign(sessions.get(sessionId)!, { [key]: value }));
  }

  function reopen({ sessionId, cwd, mcpServers }: FakeSession) {
    if (!existsSync(fileOf(sessionId))) throw new RpcError(-32002, `No session ${sessionId}`);
    const saved = JSON.parse(readFileSync(fileOf(sessionId), "utf8"));
    if (saved.cwd !== cwd || saved.home !== homedir()) throw new RpcError(-32602, "The session's folders have moved");
    sessions.set(sessionId, { ...saved, mcpServers });
    return offer(saved);
  }

  const actionsIn = (sessionId: string) => ({
    ...actions,
    session: () => ({ ...sessions.get(sessionId), handshakes }),
    /** Calls any method of the client's, such as `fs/read_text_file` or `terminal/create`. */
    client: ({ method, params }: { method: string; params?: object }) =>
      client.request(method, { sessionId, ...params }).then(
        (result) => ({ result }),
        ({ code, message }) => ({ error: { code, message } }),
      ),
    ask: ({ title = "Run a command" }) =>
      client.request("session/request_permission", {
        sessionId,
        toolCall: { toolCallId: "call-1", title, kind: "execute" },
        options: ["allow_always", "allow_once", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind })),
      }),
    update: (update: object) => client.notify("session/update", { sessionId, update }) ?? {},
  });

  const terminalAuth = { command: process.execPath, args: [process.argv[1], "login"], label: "Log in" };
  return {
    ...Object.fromEntries(
      Object.keys(actionsIn("")).map((action) => [
        `_fake/${action}`,
        (params: any) => (actionsIn(params.sessionId ?? [...sessions.keys()].at(-1) ?? "none") as any)[action](params),
      ]),
    ),
    initialize(params) {
      handshakes.push(params);
      const login = { id: "fake-login", name: "Log in", _meta: { "terminal-auth": terminalAuth } };
      return {
        protocolVersion: 1,
        agentInfo: { name, version },
        agentCapabilities: { loadSession: true, mcpCapabilities: { http: true } },
        authMethods: [...(settings.authMethods ?? []), ...(settings.terminalAuth ? [login] : [])],
      };
    },
    authenticate: () => ({}),
    "session/new"({ cwd, mcpServers }) {
      const sessionId = `session-${Math.random().toString(36).slice(2)}`;
      sessions.set(sessionId, { sessionId, cwd, mcpServers, model: models[0], mode: modes[0], prompts: [] });
      return { sessionId, ...offer(sessions.get(sessionId)!) };
    },
    "session/load"(params) {
      const offered = reopen(params);
      for (const text of sessions.get(params.sessionId)!.prompts) {
        say(params.sessionId, "user_message_chunk", text);
        say(params.sessionId, "agent_message_chunk", "An earlier answer. ");
      }
      return offered;
    },
    "session/set_mode": ({ sessionId, modeId }) => choose(sessionId, "mode", modeId) && {},
    "session/set_model": ({ sessionId, modelId }) => choose(sessionId, "model", modelId) && {},
    "session/set_config_option": ({ sessionId, configId, value }) => choose(sessionId, configId, value),
    "session/cancel": () => cancel(),
    async "session/prompt"({ sessionId, prompt }) {
      const session = sessions.get(sessionId);
      if (!session) throw new RpcError(-32002, `No session ${sessionId}`);
      const text = promptText(prompt);
      session.prompts.push(text);
      actions.write({ path: fileOf(sessionId), text: JSON.stringify({ ...session, mcpServers: [], home: homedir() }) });
      if (text === "wait") {
        say(sessionId, "agent_message_chunk", "Waiting");
        return new Promise((done) => {
          cancel = () => done({ stopReason: "cancelled" });
        });
      }
      const answer = await answerPrompt(text, actionsIn(sessionId));
      for (const part of [answer.slice(0, 4), answer.slice(4)]) say(sessionId, "agent_message_chunk", part);
      return { stopReason: "end_turn" };
    },
  };
}
