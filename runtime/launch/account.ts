import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { Context } from "../../base/context.js";
import { hasSecretName, secretsIn } from "../../base/redact.js";
import type { Target } from "../executors/executor.js";
import { type AuthChoice, type Credentials, chooseCredentials } from "../home/credentials/choose.js";
import { type AuthStatus, authStatus, requireDecision, requireSameProvider } from "../home/credentials/explain.js";
import { loginSeeds } from "../home/credentials/seeds.js";
import { type AskedVariables, askedVariables, pickVariables, relocates, type Variables } from "../home/environment.js";
import type { FileSeed, HomeSeed, ValueSeed } from "../home/seed.js";
import { ruleSeeds, settingSeeds, valueSeeds } from "../home/settings.js";
import type { Place } from "./place.js";

/** A value of `--env` this long is taken for a secret whatever its name. */
const LONG_VALUE = 12;

/** What a launch gets of the user's: credentials, and the settings that decide who pays and what is forbidden. */
export interface Account {
  readonly env: Variables;
  /** The values of `--env`, which have the last word. */
  readonly asked: Variables;
  readonly files: readonly FileSeed[];
  readonly values: readonly ValueSeed[];
  readonly programArgs: Readonly<Record<string, readonly string[]>>;
  readonly secrets: readonly string[];
  readonly auth: AuthStatus;
  readonly unchosen?: HomeSeed["unchosen"];
}

export interface AccountRequest {
  readonly auth?: AuthChoice;
  readonly env?: AskedVariables;
  /** Go on without the key where the user would have been asked to choose. */
  readonly undecidedIsFine?: boolean;
}

export async function userAccount(
  descriptor: AgentDescriptor,
  request: AccountRequest,
  target: Target,
  { home }: Place,
  context: Context,
): Promise<Account> {
  const asked = askedVariables(descriptor, request.env ?? {}, context);
  const where = home.kind === "host" ? "host" : target.kind === "remote" ? undefined : home.path;
  const credentials = await chooseCredentials(descriptor, { home: where, auth: request.auth, asked }, context);
  const name = home.kind === "temporary" ? home.kind : home.name;
  if (!request.undecidedIsFine) requireDecision(descriptor, credentials, name, request.auth);

  const keys = { ...credentials.keys, ...credentials.token };
  const needs = (descriptor.credentials?.keys ?? []).flatMap((key) => (key.with && key.env in keys ? [key.with] : []));
  const passed = Object.entries(pickVariables(descriptor.env?.pass ?? [], context)).filter(
    ([variable]) => !relocates(descriptor, variable) && !credentials.withheld.includes(variable),
  );
  const isolated = home.kind !== "host";
  const logins = loginSeeds(descriptor, isolated ? credentials.users : [], context);
  const settings = isolated ? await settingSeeds(descriptor, context, false) : [];
  const { providerSetting } = descriptor.credentials ?? {};
  const picksProvider = providerSetting && !settings.some(({ key }) => key.join(".") === providerSetting);
  if (picksProvider && !request.auth && !request.undecidedIsFine)
    requireSameProvider(descriptor, credentials, name, context);
  const forKeys = needs.flatMap((need) =>
    Object.entries(need.settings ?? {}).flatMap(([path, values]) => valueSeeds(path, values)),
  );
  return {
    unchosen: where === undefined ? unchosenOn(descriptor, credentials, asked, request) : undefined,
    env: Object.assign(Object.fromEntries(passed), ...needs.map((need) => need.env), keys),
    asked,
    files: isolated ? [...logins.files, ...ruleSeeds(descriptor, context)] : [],
    values: isolated ? [...settings, ...forKeys, ...logins.values] : [],
    programArgs: Object.assign({}, ...needs.map((need) => need.programArgs)),
    secrets: secretsOf(credentials, Object.fromEntries(passed), asked, settings),
    auth: authStatus(descriptor, credentials, name),
  };
}

/** For a run whose output all homes will share. */
export async function nobodysAccount(descriptor: AgentDescriptor, context: Context): Promise<Account> {
  const values = await settingSeeds(descriptor, context, true);
  return { env: {}, asked: {}, files: [], values, programArgs: {}, secrets: [], auth: { source: "none", reason: "" } };
}

function secretsOf(
  credentials: Credentials,
  passed: Variables,
  asked: Variables,
  settings: readonly ValueSeed[],
): string[] {
  return [
    ...Object.values({ ...credentials.keys, ...credentials.token }),
    ...Object.entries(passed).flatMap(([variable, value]) => (hasSecretName(variable) ? value : [])),
    ...Object.entries(asked).flatMap(([variable, value]) =>
      hasSecretName(variable) || value.length >= LONG_VALUE ? value : [],
    ),
    ...settings.flatMap(({ key, value }) => secretsIn(value, key.some(hasSecretName))),
    ...[...credentials.users, ...credentials.own].flatMap((login) => login.secrets),
  ];
}

/** What would have lost to a login of the home's own, which only a remote target can see. */
function unchosenOn(
  { credentials: declared = {} }: AgentDescriptor,
  { keys, token }: Credentials,
  asked: Variables,
  { auth, undecidedIsFine }: AccountRequest,
): HomeSeed["unchosen"] {
  const isInherited = (name: string): boolean => name in keys && !(name in asked) && !auth && !declared.keyBeatsLogin;
  return {
    files: declared.files,
    keys: undecidedIsFine ? [] : declared.keys?.filter(({ env }) => isInherited(env) && env !== declared.token),
    tokens: [...Object.keys(token), ...(declared.token && isInherited(declared.token) ? [declared.token] : [])],
  };
}
