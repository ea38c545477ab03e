import type { Agent } from "node:http";
import type { Context } from "../../../base/context.js";
import type { Credentials } from "./credentials.js";
import type { NpmSettings } from "./npm-settings.js";
import { proxyFor } from "./proxy.js";

/** The settings and open connections of one operation. Nothing is loaded until a request needs it. */
export interface Network {
  readonly context: Context;
  settings(): Promise<NpmSettings>;
  agentFor(url: URL, credentials: Credentials): Promise<Agent>;
}

export async function withNetwork<T>(context: Context, work: (network: Network) => Promise<T>): Promise<T> {
  const agents = new Map<string, Promise<Agent>>();
  let loaded: Promise<NpmSettings> | undefined;
  const settings = (): Promise<NpmSettings> => {
    loaded ??= import("./npm-settings.js").then(({ readNpmSettings }) => readNpmSettings(context));
    return loaded;
  };
  const agentFor = (url: URL, credentials: Credentials): Promise<Agent> => {
    const key = `${url.origin} ${credentials.cert}`;
    const agent = agents.get(key) ?? settings().then((found) => connect(url, credentials, found, context));
    agents.set(key, agent);
    return agent;
  };
  try {
    return await work({ context, settings, agentFor });
  } finally {
    for (const agent of await Promise.allSettled(agents.values()))
      if (agent.status === "fulfilled") agent.value.destroy();
  }
}

async function connect(url: URL, credentials: Credentials, settings: NpmSettings, { env }: Context): Promise<Agent> {
  const tls = {
    ca: settings.ca ?? undefined,
    cert: credentials.cert ?? settings.cert ?? undefined,
    key: credentials.key ?? settings.key ?? undefined,
  };
  const options = { keepAlive: true, rejectUnauthorized: settings.strictSSL !== false };
  const proxy = proxyFor(url, settings, env);
  if (proxy) return new (await import("@npmcli/agent")).default.Agent({ ...options, ...tls, proxy, noProxy: [] });
  if (url.protocol === "http:") return new (await import("node:http")).Agent(options);
  // Parsing a system's bundle of certificates takes longer than a handshake, so connections share the result.
  const secureContext = (await import("node:tls")).createSecureContext(tls);
  return new (await import("node:https")).Agent({ ...options, secureContext });
}
