import * as z from "zod";
import { args, identifier, innerPath, keyPath, match, operatingSystem, text, variable, variables } from "./fields.js";

const credentialKey = z.strictObject({
  env: variable.describe("The variable that holds the key"),
  entry: text.optional().describe("The entry of a per-provider file that this key competes with"),
  with: z
    .strictObject({
      env: variables.optional().describe("Variables to set"),
      programArgs: z.record(identifier, args).optional().describe("Put first when that program is run"),
      settings: z.record(innerPath, z.record(keyPath, z.json())).optional().describe("In place of the user's values"),
    })
    .optional()
    .describe("What the agent needs in order to use this key; applies only while it is in use"),
});

const credentialFile = z.strictObject({
  path: innerPath.describe("The same in both homes"),
  perProvider: z.boolean().optional().describe("Each top-level entry is a login of its own"),
  login: z.array(match).optional().describe("The file is a login only if one of these holds"),
  singleUse: z
    .union([z.literal(true), z.array(match)])
    .optional()
    .describe("Its refresh token works once, so it is never copied"),
  companion: z.boolean().optional().describe("No login itself; copied along with one"),
});

export const credentials = z.strictObject({
  keys: z.array(credentialKey).optional().describe("API keys that are passed on"),
  token: variable.optional().describe("Takes the long-lived token of `login --token`"),
  files: z.array(credentialFile).optional().describe("The user's login files"),
  keychain: z
    .array(
      z.strictObject({
        path: innerPath.describe("A JSON file of the user's"),
        ...match.shape,
        os: operatingSystem.optional().describe("Only on this system"),
      }),
    )
    .optional()
    .describe("Signs in the user's files of a login that is kept in a keychain"),
  providerSetting: keyPath
    .optional()
    .describe(
      "The followed setting without which the agent takes any provider that it can, its vendor's free one included",
    ),
  keyBeatsLogin: z.boolean().optional().describe("The agent prefers a key when it has both"),
});

export const settingsFile = z.strictObject({
  path: innerPath.describe("A JSON or TOML file"),
  follow: z.array(keyPath).optional().describe("Copied from the user's file, unless changed in the home"),
  enforce: z.array(keyPath).optional().describe("Deny rules: restored from the user's file at every launch"),
  defaults: z.record(keyPath, z.json()).optional().describe("Set in the home, unless changed there"),
});

export const environment = z.strictObject({
  set: variables.optional().describe("Always set, for instance to turn a self-updater off"),
  confined: variables.optional().describe("Set in a sandbox, container or pod only"),
  pass: z
    .array(text.regex(/^[A-Za-z_]\w*\*?$/, "Expected a variable, or a prefix and *"))
    .optional()
    .describe("Inherited, because they choose the provider, the model or the rules"),
  relocating: z
    .record(variable, z.union([innerPath, z.null()]))
    .optional()
    .describe("Never passed. The value is the folder of the home that the variable moves, if it moves one"),
  caches: z.array(variable).optional().describe("Each names a folder of code that homes can share read-only"),
  tempCaches: z.array(innerPath).optional().describe("Such folders that it keeps in the temp folder"),
});
