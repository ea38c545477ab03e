import { AgentError, type ErrorCode } from "../../../base/errors.js";

export interface Resource {
  readonly url: URL;
  /** Such as `pi-acp@0.0.34`. */
  readonly what: string;
  /** The npm registry that it is asked of, whose credentials apply. */
  readonly registry?: URL;
  readonly headers?: Readonly<Record<string, string>>;
}

/** A fault of the server or the way there, as against one of whoever takes the bytes. */
export class TransferError extends Error {
  readonly status?: number;
  /** How long to wait before another try, in milliseconds; absent when one is pointless. */
  readonly retryIn?: number;

  constructor(message: string, facts: { status?: number; retryIn?: number } = {}) {
    super(message);
    this.status = facts.status;
    this.retryIn = facts.retryIn;
  }
}

/** Without a password, or the query in which signed addresses carry their secret. */
export function shown({ origin, pathname }: URL): string {
  return origin + pathname;
}

export function explainTransfer({ message, status }: TransferError, { url, what, registry }: Resource): AgentError {
  const source = registry ? `the registry ${shown(registry)}` : shown(url);
  const [code, hint] = registry
    ? registryRemedy(status, registry)
    : (["DOWNLOAD_FAILED", "Check the address"] as const);
  return new AgentError({
    code,
    message: `Cannot get ${what} from ${source}: ${message}`,
    hint: status ? hint : transportRemedy(message, registry),
    details: { source: shown(registry ?? url), status },
  });
}

export function offlineError({ what }: Pick<Resource, "what">): AgentError {
  const hint = "Run it once without `--offline`, or bring the files with `kandev agent bundle import <file>`";
  return new AgentError({ code: "OFFLINE", message: `${what} is not on this machine, and downloads are off`, hint });
}

function registryRemedy(status: number | undefined, registry: URL): [ErrorCode, string] {
  if (status === 401 || status === 403) {
    return [
      "REGISTRY_UNAUTHORIZED",
      `Run \`npm login --registry ${shown(registry)}\`, or check the token in your own .npmrc`,
    ];
  }
  if (status === 404 || status === 410) {
    return ["VERSION_NOT_FOUND", "Check the name and version, and that this registry carries the package"];
  }
  if (status === 429) return ["REGISTRY_RATE_LIMITED", "Try again in a while; finished downloads are kept"];
  return ["REGISTRY_UNREACHABLE", "Try again in a while; finished downloads are kept"];
}

function transportRemedy(message: string, registry: URL | undefined): string {
  if (/certificate/i.test(message)) return "Trust your authority with `npm config set cafile <file>`";
  if (/silent/.test(message)) return "Try again, or wait longer with `npm config set fetch-timeout 120000`";
  return `Check your connection and proxy, and the address${registry ? " in `npm config get registry`" : ""}`;
}
