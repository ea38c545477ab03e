import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { listenIn } from "../support/listen-in.js";

export const registryUrl = () =>
  execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim().replace(/\/?$/, "/");

/** Serves the npm registry's packages inside a private network, where the peers install and run real agents. */
export async function startMirror(enter: readonly string[], address = "127.0.0.1") {
  const socket = await listenIn({ enter: [...enter], address });
  const upstream = registryUrl();
  const url = `http://${address}:${(socket.address() as { port: number }).port}/`;
  const answers = new Map<string, Promise<{ status: number; type: string; body: Buffer }>>();

  const fetchOnce = async (path: string, accept: string) => {
    const response = await fetch(upstream + path.slice(1), { headers: { accept } });
    const bytes = Buffer.from(await response.arrayBuffer());
    const body = path.endsWith(".tgz") ? bytes : Buffer.from(bytes.toString().replaceAll(upstream, url));
    return { status: response.status, type: response.headers.get("content-type") ?? "application/json", body };
  };
  const server = createServer(async ({ method, url: path = "/", headers: { accept = "*/*" } }, response) => {
    if (method !== "GET") return response.writeHead(405).end();
    const key = `${accept} ${path}`;
    if (!answers.has(key)) answers.set(key, fetchOnce(path, accept));
    const { status, type, body } = await answers.get(key)!;
    response
      .writeHead(status, {
        "content-type": type,
        "content-length": body.length,
        "cache-control": "public, max-age=300",
      })
      .end(body);
  }).listen(socket);
  return {
    url,
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  };
}
