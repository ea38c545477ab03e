import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export interface Fault {
  /** Answer with this status instead. */
  status?: number;
  headers?: Record<string, string>;
  /** Send half of the body, then wait: for ever, or until the promise settles. */
  stall?: true | Promise<unknown>;
  /** Never send even the headers. */
  silent?: true;
  /** Send half of the body, then drop the connection. */
  cut?: true;
  bytesPerSecond?: number;
  /** Change one byte: of the gzip header (`true`), so that it still unpacks, or at this offset. */
  alter?: true | number;
  /** Send this in place of the body. */
  body?: string | Uint8Array;
  /** How many requests it applies to; all by default. */
  times?: number;
}

export async function respond(response: ServerResponse, whole: Uint8Array, fault: Fault = {}): Promise<void> {
  if (fault.silent) return;
  if (fault.status) return void response.writeHead(fault.status, fault.headers).end(fault.body ?? "{}");
  const body = Buffer.from(fault.body ?? whole);
  if (fault.alter !== undefined) body[fault.alter === true ? 4 : fault.alter]! ^= 0xff;
  response.writeHead(200, { "content-length": body.length, ...fault.headers });
  const half = body.length >> 1;
  if (fault.cut) return void response.write(body.subarray(0, half), () => response.destroy());
  if (fault.stall) {
    response.write(body.subarray(0, half));
    if (fault.stall === true) return;
    await fault.stall;
    return void response.end(body.subarray(half));
  }
  if (!fault.bytesPerSecond) return void response.end(body);
  const step = Math.ceil(fault.bytesPerSecond / 20);
  for (let sent = 0; sent < body.length && !response.destroyed; sent += step) {
    response.write(body.subarray(sent, sent + step));
    await sleep(50);
  }
  response.end();
}
