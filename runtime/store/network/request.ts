import { type IncomingMessage, request, STATUS_CODES } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { AgentError, hasCode, messageOf } from "../../../base/errors.js";
import { bodyBlocks, silence } from "./body.js";
import { credentialsFor } from "./credentials.js";
import { explainTransfer, offlineError, type Resource, TransferError } from "./failures.js";
import type { Network } from "./network.js";

const MOST_REDIRECTS = 10;
const RETRY_MS = 150;
const LONGEST_WAIT_MS = 3000;

/** It is called again, from the start, after a fault that may pass. */
export type Consumer<T> = (body: AsyncIterable<Buffer>, response: IncomingMessage) => Promise<T>;

/** One GET, with the user's proxy and CA, redirects, and a few quick retries. */
export async function fetchResource<T>(resource: Resource, network: Network, consume: Consumer<T>): Promise<T> {
  const { offline, signal } = network.context;
  if (offline) throw offlineError(resource);
  const { retries, timeout } = await network.settings();
  for (let attempt = 0; ; attempt++) {
    let response: IncomingMessage | undefined;
    try {
      response = await follow(resource, network);
      return await consume(bodyBlocks(response, timeout), response);
    } catch (error) {
      response?.destroy();
      signal?.throwIfAborted();
      if (!(error instanceof TransferError)) throw error;
      const { retryIn = Infinity } = error;
      if (attempt >= retries || retryIn > LONGEST_WAIT_MS) throw explainTransfer(error, resource);
      await sleep(Math.max(retryIn, Math.min(RETRY_MS * 3 ** attempt, LONGEST_WAIT_MS)), undefined, { signal });
    }
  }
}

async function follow(resource: Resource, network: Network): Promise<IncomingMessage> {
  let { url } = resource;
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const response = await send(url, resource, network);
    const { statusCode: status = 0, headers } = response;
    if (status === 200) return response;
    response.destroy();
    if (status < 300 || status > 399 || !headers.location || !URL.canParse(headers.location, url.href)) {
      const passing = status === 408 || status === 429 || status >= 500;
      const retryIn = passing ? Number(headers["retry-after"]) * 1000 || 0 : undefined;
      throw new TransferError(`it answered ${status} ${STATUS_CODES[status] ?? ""}`.trim(), { status, retryIn });
    }
    const next = new URL(headers.location, url);
    if (next.protocol !== "https:" && next.protocol !== url.protocol)
      throw new TransferError("it redirects to an address without TLS");
    url = next;
  }
  throw new TransferError("it redirects without end");
}

async function send(url: URL, { registry, headers }: Resource, network: Network): Promise<IncomingMessage> {
  const settings = await network.settings();
  const credentials = registry ? credentialsFor(url, registry, settings) : {};
  const { authorization } = credentials;
  let timer: NodeJS.Timeout | undefined;
  try {
    const agent = await network.agentFor(url, credentials);
    const get = url.protocol === "https:" ? (await import("node:https")).request : request;
    const all = { "user-agent": "kandev-agent-registry", ...headers, ...(authorization && { authorization }) };
    return await new Promise((resolve, reject) => {
      const sent = get(url, { agent, headers: all, signal: network.context.signal }, resolve).on("error", reject);
      const giveUp = (): void => {
        reject(silence(settings.timeout));
        sent.destroy();
      };
      if (settings.timeout) timer = setTimeout(giveUp, settings.timeout);
      sent.end();
    });
  } catch (error) {
    if (error instanceof TransferError || error instanceof AgentError) throw error;
    const passing = hasCode(error, "ECONNRESET", "EPIPE", "EAI_AGAIN");
    // Trying several addresses of a host fails with an empty message.
    throw new TransferError(
      messageOf(error) || String((error as NodeJS.ErrnoException).code),
      passing ? { retryIn: 0 } : {},
    );
  } finally {
    clearTimeout(timer);
  }
}
