import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const configRoot = () => process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
export const dataRoot = () => process.env.XDG_DATA_HOME || join(homedir(), ".local/share");
export const authFile = () => join(configRoot(), "muse/auth.json");
export const readJson = (path: string) => (existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined);

/** The forms that `auth.json` takes. */
export const authFiles = {
  loggedIn: (token = "made-up-muse-login") =>
    JSON.stringify({ schema_version: 1, providers: { meta: { mechanism: "oauth", access_token: token } } }),
  loggedOut: '{\n  "schema_version": 1,\n  "providers": {}\n}',
  otherProvider: JSON.stringify({ schema_version: 1, providers: { slack: { bot_token: "made-up-slack-token" } } }),
  keychain: JSON.stringify({ schema_version: 2, storage: "keychain", providers: { meta: { mechanism: "oauth" } } }),
};

/** The key beats the stored login. */
export function credential() {
  if (process.env.META_API_KEY) return { source: "env", secret: process.env.META_API_KEY };
  const meta = readJson(authFile())?.providers?.meta;
  const secret = meta?.access_token ?? meta?.api_key;
  return secret && { source: "file", secret };
}
