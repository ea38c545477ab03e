import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import type { Context } from "../../../base/context.js";
import type { Variables } from "../environment.js";
import { homesLogins, type Login, usersLogins } from "./logins.js";
import { readToken, tokenVariable } from "./token.js";

export type AuthChoice = "env" | "file";

export interface CredentialRequest {
  /** The home's folder if it is on this machine, or `host` for the real home. */
  readonly home?: string;
  readonly auth?: AuthChoice;
  /** The values of `--env`. Naming a key there chooses it. */
  readonly asked: Variables;
}

/** Who pays in one launch. Providers are settled one by one: a key competes only with a login of its own provider. */
export interface Credentials {
  /** Keys in use, and their values. */
  readonly keys: Variables;
  /** The stored token, under its variable's name, when it is in use. */
  readonly token: Variables;
  /** The user's logins in use: copied in, unless the home is the real one. */
  readonly users: readonly Login[];
  readonly own: readonly Login[];
  /** Keys that are set, and lost to a login. */
  readonly withheld: readonly string[];
  /** The user's logins that would be in use if they could be copied. */
  readonly stranded: readonly Login[];
  /** Keys that would pay in place of a stranded login, if the user said so. */
  readonly undecided: readonly string[];
  /** Credential files of the home in which the agent has left no login. */
  readonly signedOut: readonly string[];
}

export async function chooseCredentials(
  descriptor: AgentDescriptor,
  { home, auth, asked }: CredentialRequest,
  context: Context,
): Promise<Credentials> {
  const { keys: declared = [], token: tokenName, keyBeatsLogin } = descriptor.credentials ?? {};
  const values = { ...context.env, ...asked };
  const keys = [
    ...declared,
    ...(tokenName && !declared.some(({ env }) => env === tokenName) ? [{ env: tokenName, entry: "" }] : []),
  ].filter(({ env }) => values[env]);
  const users = await usersLogins(descriptor, context);
  const { own: unmarked, signedOut } =
    home && home !== "host" ? await homesLogins(descriptor, home) : { own: [], signedOut: [] };
  // Another launch may have copied the user's login and not recorded it yet, or have been killed in between.
  const copies = users.filter(({ stranded }) => !stranded).map(identity);
  const own = unmarked.filter((login) => !copies.includes(identity(login)));
  const variable = tokenVariable(descriptor);
  const stored = variable && readToken(descriptor, context);

  const chosen = {
    keys: {} as Variables,
    token: {} as Variables,
    users: [] as Login[],
    own: [] as Login[],
    withheld: [] as string[],
    stranded: [] as Login[],
    undecided: [] as string[],
  };
  for (const provider of new Set(["", ...[...keys, ...users, ...own].map(({ entry = "" }) => entry)])) {
    const of = <T extends { entry?: string }>(all: readonly T[]): T[] =>
      all.filter(({ entry = "" }) => entry === provider);
    const set = of(keys).map(({ env }) => env);
    const named = set.filter((name) => name in asked);
    // An inherited long-lived token is a login, not a key: it changes nobody's bill.
    const inheritedToken = set.filter((name) => name === tokenName);
    const usable = of(users).filter(({ path, stranded }) => home === "host" || !(stranded || signedOut.includes(path)));

    let used: string[] = [];

    if (named.length > 0) used = named;
    else if (auth === "env" || (!auth && keyBeatsLogin && set.length > 0)) used = set;
    else if (of(own).length > 0) chosen.own.push(...of(own));
    else if (!auth && inheritedToken.length > 0) used = inheritedToken;
    else if (stored && provider === "") chosen.token[variable] = stored;
    else if (usable.length > 0) chosen.users.push(...usable);
    else if (!auth && of(users).length === 0) used = set;
    else {
      chosen.stranded.push(...of(users));
      if (!auth) chosen.undecided.push(...set);
    }
    for (const name of used) chosen.keys[name] = values[name] ?? "";
    chosen.withheld.push(...set.filter((name) => !used.includes(name)));
  }
  return { ...chosen, signedOut };
}

function identity({ path, entry, value }: Login): string {
  return JSON.stringify([path, entry, value]);
}
