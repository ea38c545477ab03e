import { hasContent, matches } from "../../../agents/match.js";
import type { AgentDescriptor, Match } from "../../../agents/schema/descriptor.js";
import type { Context } from "../../../base/context.js";
import { valueAt } from "../../../base/key-path.js";
import { parseDocument } from "../documents.js";
import { readInHome } from "../home-files.js";
import { markOf, readHomeRecord, seedKey } from "../record.js";
import { readUsersCopy } from "../user-files.js";

type CredentialFile = NonNullable<NonNullable<AgentDescriptor["credentials"]>["files"]>[number];

export interface Login {
  /** Relative to a home. */
  readonly path: string;
  /** The provider, in a per-provider file; else empty. */
  readonly entry: string;
  /** The entry, or the whole file in base64. */
  readonly value: unknown;
  /** What to mask in the agent's stderr. */
  readonly secrets: readonly string[];
  /** Why it cannot be copied. */
  readonly stranded?: "single-use" | "keychain";
}

/** The logins of the user's own copy of the agent. */
export async function usersLogins(descriptor: AgentDescriptor, context: Context): Promise<Login[]> {
  const { files = [], keychain = [] } = descriptor.credentials ?? {};
  const logins: Login[] = [];
  for (const { path, os = context.os, ...sign } of keychain) {
    const theirs = os === context.os ? readUsersCopy(descriptor, path, context) : undefined;
    if (theirs && matches(await documentIn(theirs.bytes, path), sign))
      logins.push({ path, entry: "", value: null, secrets: [], stranded: "keychain" });
  }
  for (const file of files.filter(({ path }) => !logins.some((pointer) => pointer.path === path))) {
    logins.push(...(await loginsIn(file, readUsersCopy(descriptor, file.path, context)?.bytes)));
  }
  return logins;
}

/** What the agent has made of its home's credential files: logins of its own, and files it changed that hold none. */
export async function homesLogins(
  descriptor: AgentDescriptor,
  home: string,
): Promise<{ own: Login[]; signedOut: string[] }> {
  const own: Login[] = [];
  const signedOut: string[] = [];
  for (const file of descriptor.credentials?.files ?? []) {
    const bytes = readInHome(home, file.path);
    if (!bytes || file.companion) continue;
    const copied = readHomeRecord(home)?.copied ?? {};
    const logins = await loginsIn(file, bytes);
    own.push(
      ...logins.filter(({ path, entry, value }) => copied[seedKey(path, entry ? [entry] : [])] !== markOf(value)),
    );
    if (logins.length === 0 && !file.perProvider) signedOut.push(file.path);
  }
  return { own, signedOut };
}

async function loginsIn(file: CredentialFile, bytes: Buffer | undefined): Promise<Login[]> {
  if (!bytes || file.companion) return [];
  const { path, login, singleUse = [] } = file;
  const isStructured = file.perProvider || login || Array.isArray(file.singleUse) || path.endsWith(".json");
  const content = isStructured ? await documentIn(bytes, path) : bytes.toString().trim();
  const anyOf = (part: unknown, conditions: readonly Match[]): boolean => conditions.some((one) => matches(part, one));
  return (file.perProvider ? Object.keys(content ?? {}) : [""]).flatMap((entry) => {
    const part = file.perProvider ? valueAt(content, [entry]) : content;
    if (!(login ? anyOf(part, login) : hasContent(part))) return [];
    const stranded = singleUse === true || anyOf(part, singleUse) ? "single-use" : undefined;
    const secrets = JSON.stringify(part).match(/[\w+/.-]{12,}/g) ?? [];
    return [{ path, entry, value: file.perProvider ? part : bytes.toString("base64"), secrets, stranded }];
  });
}

/** A file that the agent itself could not read is no login. */
function documentIn(bytes: Buffer, path: string): Promise<object | undefined> {
  return parseDocument(bytes, path).catch(() => undefined);
}
