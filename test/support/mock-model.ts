import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { text } from "node:stream/consumers";
import { dialects, type Move } from "./mock-model-dialects.js";

export interface ModelRequest {
  readonly path: string;
  /** The API key or bearer token that came with it. */
  readonly key: string | undefined;
  readonly body: string;
}

export interface MockModel extends AsyncDisposable {
  /** Without a path, such as `http://127.0.0.1:40123`. */
  readonly url: string;
  readonly requests: readonly ModelRequest[];
}

interface Tool {
  readonly name?: string;
  readonly function?: Tool;
  readonly functionDeclarations?: readonly Tool[];
}

/** Makes the model run `command` with the agent's shell tool, once, when it stands in a prompt. */
export function shellRequest(command: string): string {
  // Hexadecimal survives every agent's quoting, and its expansion of `@file` and `$skill`.
  return `shell-${Buffer.from(command).toString("hex")}-end`;
}

/**
 * A model for real agents that needs no account. It answers `Heard:` and every word like `codeword-apple` in the
 * conversation, which shows whether a resumed session still has its history. It keeps no state, since agents make
 * calls of their own around a turn. `listener` is a bound socket to serve on, in place of a new one on loopback.
 */
export async function startMockModel(listener?: Server): Promise<MockModel> {
  const requests: ModelRequest[] = [];
  const server = createServer((request, response) => {
    text(request)
      .then((body) => {
        const received = { path: request.url?.split("?")[0] ?? "", key: keyOf(request), body };
        requests.push(received);
        answer(received, response);
      })
      .catch(() => response.destroy());
  });
  await once(server.listen(listener ?? { host: "127.0.0.1", port: 0 }), "listening");
  const { address, port } = server.address() as AddressInfo;
  return {
    url: `http://${address}:${port}`,
    requests,
    async [Symbol.asyncDispose](): Promise<void> {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

function keyOf({ headers }: IncomingMessage): string | undefined {
  return (headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization)
    ?.toString()
    .replace("Bearer ", "");
}

function answer({ path, body }: ModelRequest, response: ServerResponse): void {
  const dialect = dialects.find(([pattern]) => pattern.test(path))?.[1];
  if (!(dialect && body)) {
    response.writeHead(404).end();
    return;
  }
  const { model, stream, tools = [], messages, input, contents } = JSON.parse(body);
  const { whole, events } = dialect(nextMove(JSON.stringify(messages ?? input ?? contents), tools), model);
  if (stream || path.includes(":stream")) {
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(serverSentEvent).join(""));
  } else {
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(whole));
  }
}

function nextMove(conversation: string, tools: readonly Tool[]): Move {
  const [, hex, since = ""] = /^.*shell-([0-9a-f]+)-end(.*)$/s.exec(conversation) ?? [];
  const shell = tools
    .flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool)
    .find(({ name = "" }) => /^(bash|exec_command|(run_)?shell_command)$/i.test(name));
  const hasRun = /"(tool_use_id|tool_call_id|call_id|functionResponse)"/.test(since);
  if (!(hex && shell?.name) || hasRun) {
    return { text: ["Heard:", ...new Set(conversation.match(/codeword-[a-z]+/g))].join(" ") };
  }
  const command = Buffer.from(hex, "hex").toString();
  const takes = (parameter: string): boolean => JSON.stringify(shell).includes(`"${parameter}":{`);
  const input = { [takes("cmd") ? "cmd" : "command"]: command, ...(takes("description") && { description: "Test" }) };
  return { tool: shell.name, input };
}

function serverSentEvent(event: object | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
