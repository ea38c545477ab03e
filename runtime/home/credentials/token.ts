import { rmSync } from "node:fs";
import { join } from "node:path";
import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import type { Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { readState, writeState } from "../../../base/state-file.js";

const LONGEST_TOKEN = 16_384;

/** The variable that takes an agent's long-lived token: its own for that, else that of its only kind of key. */
export function tokenVariable({ credentials }: AgentDescriptor): string | undefined {
  return credentials?.token ?? credentials?.keys?.find(({ entry }) => !entry)?.env;
}

export function readToken(descriptor: AgentDescriptor, context: Context): string | undefined {
  return readState(tokenPath(descriptor, context), {
    what: "token file",
    remedy: `Store the token again with \`kandev agent login ${descriptor.id} --token\``,
    parse: ({ token }) => (typeof token === "string" ? token : undefined),
  });
}

export function storeToken(descriptor: AgentDescriptor, text: string, context: Context): void {
  if (!tokenVariable(descriptor)) {
    const message = `${descriptor.name} takes no long-lived token`;
    throw new AgentError({ code: "UNSUPPORTED", message, hint: `Run \`kandev agent login ${descriptor.id}\`` });
  }
  const token = text.trim();
  if (!/^[^\p{Cc}]+$/u.test(token) || token.length > LONGEST_TOKEN) {
    const message = token ? `A token is one line of at most ${LONGEST_TOKEN} characters` : "The token is empty";
    throw new AgentError({
      code: "USAGE",
      message,
      hint: `Run \`kandev agent login ${descriptor.id} --token < token.txt\``,
    });
  }
  const path = tokenPath(descriptor, context);

  writeState(path, { token }, { mode: 0o600, durable: true });
}

export function forgetToken(descriptor: AgentDescriptor, context: Context): void {
  rmSync(tokenPath(descriptor, context), { force: true });
}

function tokenPath({ id }: AgentDescriptor, { dirs }: Context): string {
  return join(dirs.data, "tokens", `${id}.json`);
}
