import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import { type Context, warn } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { quote } from "../../../base/shell-quote.js";
import type { AuthChoice, Credentials } from "./choose.js";
import type { Login } from "./logins.js";

export interface AuthStatus {
  /** `file` is the user's own file, and `home` a login or token that was made through us. */
  readonly source: "env" | "file" | "home" | "none";
  readonly reason: string;
  /** How to sign in, when there is nothing to sign in with. */
  readonly hint?: string;
}

export function authStatus(descriptor: AgentDescriptor, credentials: Credentials, home: string): AuthStatus {
  const { keys, token, users, own, withheld, undecided } = credentials;
  if (undecided.length > 0) return { source: "none", ...undecidedKeys(descriptor, credentials, home) };
  const aside = withheld.length > 0 ? `; ${withheld.join(", ")} withheld` : "";
  if (own[0]) return { source: "home", reason: `The home's own login in ${own[0].path}${aside}` };
  if (Object.keys(token).length > 0) return { source: "home", reason: `The token from \`login --token\`${aside}` };
  if (users[0]) return { source: "file", reason: `Your login in ${users[0].path}${aside}` };
  if (Object.keys(keys).length > 0) return { source: "env", reason: `${Object.keys(keys).join(", ")} is set${aside}` };
  return { source: "none", reason: whyNone(descriptor, credentials) + aside, hint: signInHint(descriptor, home) };
}

/** Stops a launch that would silently change who pays, or that cannot honour `--auth env`. */
export function requireDecision(
  descriptor: AgentDescriptor,
  credentials: Credentials,
  home: string,
  auth?: AuthChoice,
): void {
  if (credentials.undecided.length > 0) {
    const { reason, hint } = undecidedKeys(descriptor, credentials, home);
    throw new AgentError({ code: "AUTH_REQUIRED", message: reason, hint });
  }
  if (auth === "env" && Object.keys(credentials.keys).length === 0) {
    const message = `\`--auth env\` was given, and no key of ${descriptor.name}'s is set`;
    throw new AgentError({
      code: "AUTH_REQUIRED",
      message,
      hint: `Drop \`--auth env\`. ${signInHint(descriptor, home)}`,
    });
  }
}

/** For an agent that is free to pick a provider: without the login that it would have used, it picks another. */
export function requireSameProvider(
  descriptor: AgentDescriptor,
  credentials: Credentials,
  home: string,
  context: Context,
): void {
  const [stranded] = credentials.stranded;
  if (!stranded) return;
  const message = `${descriptor.name} would use another provider than ${stranded.entry || "yours"}. ${whyStranded(stranded)}`;
  const hint = `Run \`${loginCommand(descriptor, home)}\`, or name a model in its settings; \`--auth file\` goes on without that login`;
  // With a provider of the user's left, the code at least goes to someone whom they have chosen.
  if (authStatus(descriptor, credentials, home).source === "none")
    throw new AgentError({ code: "AUTH_REQUIRED", message, hint });
  warn(context, `${message.replace("would", "may")}. ${hint}`);
}

export function signInHint(descriptor: AgentDescriptor, home: string): string {
  const { login, credentials } = descriptor;
  const key = credentials?.keys?.[0]?.env ?? credentials?.token;
  if (login) return `Log in with \`${loginCommand(descriptor, home)}\`${key ? `, or set ${key}` : ""}`;
  return key ? `Set ${key}` : "Sign in from your ACP client, or pass the agent's key with `--env NAME`";
}

function undecidedKeys(
  descriptor: AgentDescriptor,
  { undecided, stranded }: Credentials,
  home: string,
): { reason: string; hint: string } {
  return {
    reason: `${undecided.join(", ")} is set, and would pay in place of your ${descriptor.name} login. ${whyStranded(stranded[0])}`,
    hint: `Add \`--auth env\` to use the key, or \`--auth file\` to withhold it; \`${loginCommand(descriptor, home)}\` gives the home a login of its own`,
  };
}

function whyNone({ credentials }: AgentDescriptor, { stranded, signedOut }: Credentials): string {
  if (signedOut[0]) return `The home's ${signedOut[0]} holds no login`;
  if (stranded[0]) return whyStranded(stranded[0]);
  return credentials ? "No login and no key" : "The descriptor names no credentials";
}

function whyStranded(login: Login | undefined): string {
  if (!login?.stranded) return `The home's copy of ${login?.path} was changed there, and holds no login`;
  if (login.stranded === "keychain") return "Your login is in a keychain, and cannot be copied";
  return `Your login in ${login.path} is not copied: its refresh token works only once, so a copy would sign you out`;
}

function loginCommand({ id }: AgentDescriptor, home: string): string {
  return `kandev agent login ${id}${home === "default" || home === "temporary" ? "" : ` --home ${quote(home)}`}`;
}
