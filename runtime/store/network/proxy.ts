import type { Environment } from "../../../base/directories.js";
import type { NpmSettings } from "./npm-settings.js";

/** npm's settings first, then the usual variables. */
export function proxyFor(url: URL, settings: NpmSettings, env: Environment): string | undefined {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const plain = url.protocol === "http:" ? variable("http_proxy") : undefined;
  const proxy = settings.httpsProxy || settings.proxy || plain || variable("https_proxy");
  const exceptions = (settings.noProxy || variable("no_proxy") || "").toLowerCase().split(/[\s,]+/);
  if (!proxy || exceptions.some((exception) => exception && covers(exception, url))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

function covers(exception: string, { host, hostname }: URL): boolean {
  const domain = exception.replace(/^\*?\./, "");
  return exception === "*" || [host, hostname].some((name) => name === domain || name.endsWith(`.${domain}`));
}
