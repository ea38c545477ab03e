import type { Readable, Writable } from "node:stream";
import type { Actions } from "./fake-agent/actions.js";
import { connect, onLines, type Peer, RpcError } from "./fake-agent/rpc.js";

type Result<Name> = Name extends keyof Actions ? Awaited<ReturnType<Actions[Name]>> : any;

/** A raw ACP client, which keeps everything that it is sent. An error reply rejects with `code`, `message` and `data`. */
export class AcpClient {
  readonly lines: string[] = [];
  /** Requests and notifications from the agent. */
  readonly calls: { method: string; params: any }[] = [];
  /** Answers to the agent's requests, by method. */
  readonly handlers: Record<string, (params: any) => unknown> = {};
  readonly request: Peer["request"];
  readonly notify: Peer["notify"];

  constructor(readonly pipes: { stdin: Writable; stdout: Readable }) {
    pipes.stdin.on("error", () => {});
    onLines(pipes.stdout, (line) => this.lines.push(line));
    const peer = connect(
      pipes.stdout,
      (line) => pipes.stdin.write(line),
      (method, params) => {
        this.calls.push({ method, params });
        if (!this.handlers[method]) throw new RpcError(-32601, `Method not found: ${method}`);
        return this.handlers[method](params);
      },
    );
    this.request = peer.request;
    this.notify = peer.notify;
  }

  get updates() {
    return this.calls.filter(({ method }) => method === "session/update").map(({ params }) => params.update);
  }

  initialize(clientCapabilities: object = {}) {
    return this.request("initialize", { protocolVersion: 1, clientCapabilities });
  }

  /** `initialize` and `session/new`; returns the session's id. */
  async open(cwd: string, mcpServers: object[] = []): Promise<string> {
    await this.initialize();
    return (await this.request("session/new", { cwd, mcpServers })).sessionId;
  }

  async prompt(sessionId: string, text: string): Promise<{ stopReason: string; text: string }> {
    const before = this.updates.length;
    const { stopReason } = await this.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
    const chunks = this.updates.slice(before).filter((update) => update.sessionUpdate === "agent_message_chunk");
    return { stopReason, text: chunks.map(({ content }) => content.text).join("") };
  }

  /** Runs one of the fake agent's actions. It needs no handshake. */
  act<Name extends keyof Actions | "session" | "client" | "ask" | "update">(name: Name, params: object = {}) {
    return this.request(`_fake/${name}`, params) as Promise<Result<Name>>;
  }
}
