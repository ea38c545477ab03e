import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { AgentError } from "../../../../base/errors.js";
import { removeTree } from "../../../../base/remove.js";
import { withLength } from "../bootstrap.js";
import { Channel } from "../channel.js";
import type { Command, LauncherChannel } from "../messages.js";
import type { Post } from "./post.js";
import type { Review } from "./run-command.js";

/** Waits for a second bootstrap, which has the terminal, and makes it a supervisor that runs the command. */
export async function runOnTerminal(command: Command, post: Post, review: Review): Promise<void> {
  const socket = await awaitVisitor(post);
  if (!socket) return;
  socket.write(withLength(post.source));
  const inner: LauncherChannel = new Channel(socket, socket);
  inner.send({ type: "run", command });
  post.dismissed.then(() => inner.send({ type: "stop" }));

  const outcome = await inner.receive("exited", "failed");
  await inner.receive("done");
  if (!outcome) throw new Error("The process that held the terminal was killed");
  if (outcome.type === "failed") throw new AgentError(outcome.failure);
  post.channel.send({ type: "exited", exit: await review(outcome.exit) });
}

async function awaitVisitor({ channel, dismissed }: Post): Promise<Socket | undefined> {
  // A private folder whose path is short enough for a socket, and needs no quoting in any shell.
  const folder = mkdtempSync("/tmp/kandev-");
  const socket = join(folder, "socket");
  const server = createServer().listen(socket);
  try {
    await once(server, "listening");
    channel.send({ type: "started", socket });
    const [visitor] = await Promise.race([once(server, "connection"), dismissed.then(() => [])]);
    return visitor;
  } finally {
    server.close();
    removeTree(folder);
  }
}
