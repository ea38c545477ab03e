import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";

/** A proxy on the loopback address, which reaches only that address. `seen` lists the ports asked for. */
export async function startProxy() {
  const seen: { port: string; authorization?: string }[] = [];
  const sockets: Socket[] = [];
  const server = createServer((asked, answer) => {
    const { port, pathname } = new URL(asked.url!);
    seen.push({ port, authorization: asked.headers["proxy-authorization"] });
    const onward = request({ host: "127.0.0.1", port, path: pathname, headers: asked.headers }, (response) => {
      response.pipe(answer.writeHead(response.statusCode!, response.headers));
    });
    onward.end();
  });
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  server.on("connect", (asked, client) => {
    const port = asked.url!.split(":")[1]!;
    seen.push({ port, authorization: asked.headers["proxy-authorization"] });
    const onward = connect(Number(port), "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    sockets.push(onward.on("error", () => {}));
    client.pipe(onward).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    seen,
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
