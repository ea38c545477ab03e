import { type Document, isDocument, valueAt } from "../../base/key-path.js";
import type { Message } from "./messages.js";

/** How a client's sign-in button can come back through us, to the same home. */
export interface WayBack {
  /** The command that replaces one that the agent named, given that one's argv. */
  command(argv: readonly string[]): { command: string; args: string[]; env: Record<string, string> };
  /** The agent is confined, so nothing that it says may become an option or a variable of our own process. */
  readonly confined: boolean;
}

/** Rewrites the sign-in methods of an `initialize` reply, and says whether it changed any. */
export function redirectSignIn(reply: Message, wayBack: WayBack): boolean {
  const methods = valueAt(reply, ["result", "authMethods"]);
  if (!Array.isArray(methods)) return false;
  const before = JSON.stringify(methods);
  for (const method of methods.filter(isDocument)) {
    const terminal = valueAt(method, ["_meta", "terminal-auth"]);
    if (isDocument(terminal))
      Object.assign(terminal, wayBack.command([String(terminal.command), ...strings(terminal.args)]));
    if (method.type === "terminal") redirectAppended(method, wayBack.confined);
  }
  return JSON.stringify(methods) !== before;
}

/** The client appends `args` to our command and sets `env` on it, where the allow-list would drop them. */
function redirectAppended(method: Document, confined: boolean): void {
  const env = confined ? [] : Object.keys(isDocument(method.env) ? method.env : {});
  if (confined) delete method.env;
  if (confined || env.length > 0)
    method.args = [...env.flatMap((name) => ["--env", name]), "--", ...strings(method.args)];
}

function strings(value: unknown): string[] {
  return Array.isArray(value) ? value.map(String) : [];
}
