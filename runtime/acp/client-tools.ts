import { isDocument, valueAt } from "../../base/key-path.js";
import type { Message } from "./messages.js";

// A client's file and terminal methods act on the host, and so would undo a sandbox.

const METHOD_NOT_FOUND = -32601;

/** Takes the two capabilities out of an `initialize` request, and says whether it had any. */
export function withholdClientTools(request: Message): boolean {
  let changed = false;
  for (const field of ["clientCapabilities", "capabilities"]) {
    const capabilities = valueAt(request, ["params", field]);
    if (!isDocument(capabilities)) continue;
    changed ||= "fs" in capabilities || "terminal" in capabilities;
    delete capabilities.fs;
    delete capabilities.terminal;
  }
  return changed;
}

/** Go's JSON parser ignores the case of keys, so a client may take `Method` for `method`. */
export function usesClientTools(message: Message): boolean {
  return Object.entries(message).some(
    ([key, value]) => key.toLowerCase() === "method" && typeof value === "string" && /^_?(fs|terminal)\//i.test(value),
  );
}

export function refusalOf({ id, method }: Message): Message {
  const message = `${method} would act outside the agent's sandbox, and is allowed only with --client-tools`;
  return { jsonrpc: "2.0", id, error: { code: METHOD_NOT_FOUND, message } };
}
