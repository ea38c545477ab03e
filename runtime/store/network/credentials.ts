import { readFileSync } from "node:fs";
import { AgentError, messageOf } from "../../../base/errors.js";
import type { NpmSettings } from "./npm-settings.js";

export interface Credentials {
  readonly authorization?: string;
  readonly cert?: string;
  readonly key?: string;
}

/** As npm picks them: by the longest matching address, else the registry's own if the host is the same. */
export function credentialsFor(url: URL, registry: URL, settings: NpmSettings): Credentials {
  const sameHost = url.host === registry.host;
  // A redirect must not bring a token down to plain HTTP.
  if (registry.protocol === "https:" && url.protocol !== "https:") return {};
  const found = configured(url, settings) ?? (sameHost ? configured(registry, settings) : undefined);
  if (found || !sameHost || !registry.username) return found ?? {};
  return { authorization: basic(decodeURIComponent(registry.username), decodeURIComponent(registry.password)) };
}

function configured(url: URL, settings: NpmSettings): Credentials | undefined {
  for (let prefix = `//${url.host}${url.pathname}`; prefix !== "//"; prefix = prefix.replace(/([^/]+|\/)$/, "")) {
    const read = (key: string): string => String(settings[`${prefix}:${key}`] ?? "");
    const password = Buffer.from(read("_password"), "base64").toString();
    const authorization =
      (read("_authToken") && `Bearer ${read("_authToken")}`) ||
      (read("_auth") && `Basic ${read("_auth")}`) ||
      (read("username") && password && basic(read("username"), password)) ||
      undefined;
    if (read("certfile") && read("keyfile"))
      return { authorization, cert: pem(read("certfile")), key: pem(read("keyfile")) };
    if (authorization) return { authorization };
  }
  return undefined;
}

function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
}

function pem(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (cause) {
    const message = `Cannot read the client certificate that your npm configuration names: ${messageOf(cause)}`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct `certfile` and `keyfile`", cause });
  }
}
