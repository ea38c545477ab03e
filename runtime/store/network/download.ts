import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { collect } from "./body.js";
import { shown } from "./failures.js";
import { withNetwork } from "./network.js";
import { fetchResource } from "./request.js";

const DEFAULT_LIMIT = 16 * 2 ** 20;

export interface DownloadOptions {
  /** Such as "the install script of Muse". */
  readonly what: string;
  /** In bytes; 16 MiB by default. */
  readonly limit?: number;
}

/** A small file from outside the npm registry, through the user's proxy and CA and with none of their tokens. */
export function download(
  address: string,
  { what, limit = DEFAULT_LIMIT }: DownloadOptions,
  context: Context,
): Promise<Buffer> {
  return withNetwork(context, async (network) => {
    const url = webAddress(address, what);
    const bytes = await fetchResource({ url, what }, network, (body) => collect(body, limit));
    if (bytes) return bytes;
    const message = `${shown(url)} has more than ${limit} bytes, which is too many for ${what}`;
    throw new AgentError({ code: "LIMIT_EXCEEDED", message, hint: "Check the address" });
  });
}

export function webAddress(address: string, what: string): URL {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address);
  const message = `The address of ${what} is not an http or https URL`;
  throw new AgentError({ code: "DOWNLOAD_FAILED", message, hint: "Check the address" });
}
