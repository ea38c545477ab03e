export class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

export interface Peer {
  request(method: string, params?: unknown): Promise<any>;
  notify(method: string, params?: unknown): void;
}

/** Splits at line feeds alone, which `node:readline` does not. */
export function onLines(input: NodeJS.ReadableStream, onLine: (line: string) => void) {
  let partial = "";
  input.setEncoding("utf8");
  input.on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop()!;
    for (const line of lines) onLine(line);
  });
}

/** One end of JSON-RPC, a message to a line. Lines that are not JSON are skipped. */
export function connect(
  input: NodeJS.ReadableStream,
  write: (line: string) => void,
  handle: (method: string, params: any) => unknown,
): Peer {
  const send = (message: object) => write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const waiting = new Map<unknown, { resolve(value: unknown): void; reject(error: Error): void }>();
  let lastId = 0;

  async function answer({ id, method, params }: any) {
    try {
      const result = (await handle(method, params ?? {})) ?? {};
      if (id !== undefined) send({ id, result });
    } catch (error: any) {
      const { code, message, data } = error instanceof RpcError ? error : new RpcError(-32603, error.message);
      if (id !== undefined) send({ id, error: { code, message, data } });
    }
  }

  onLines(input, (line) => {
    const message = parse(line);
    if (message?.method) return void answer(message);
    const { error, result, id } = message ?? {};
    if (error) waiting.get(id)?.reject(new RpcError(error.code, error.message, error.data));
    else waiting.get(id)?.resolve(result);
  });
  let ended = false;
  const noReply = () => new Error("The other end closed without a reply");
  input.on("close", () => {
    ended = true;
    for (const { reject } of waiting.values()) reject(noReply());
  });

  return {
    notify: (method, params) => send({ method, params }),
    request: (method, params) =>
      new Promise((resolve, reject) => {
        if (ended) return reject(noReply());
        waiting.set(++lastId, { resolve, reject });
        send({ id: lastId, method, params });
      }),
  };
}

function parse(line: string) {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
