import * as z from "zod";
import { credentials, environment, settingsFile } from "./account.js";
import { args, identifier, innerPath, match, text, variables, webAddress } from "./fields.js";
import { adapter, archive, native, program } from "./sources.js";

/** In these arguments `{}` stands for the user's value. */
const terminal = z.strictObject({
  program: identifier.optional().describe("One of `programs`; else the native CLI, else the adapter"),
  args: args.optional(),
  model: args.optional(),
  resume: args.optional(),
  resumeLast: args.optional(),
});

const login = z.strictObject({
  args: args.describe("For the terminal program"),
  env: variables.optional(),
  instructions: text.optional().describe("Shown first, when the user must type something in the agent's UI"),
});

const protocol = z.strictObject({
  askingMode: text.optional().describe("The id of the mode in which the agent asks before it acts"),
  advisories: z
    .array(z.strictObject({ meta: text, when: match, message: text }))
    .optional()
    .describe("Entries of a session update's `_meta` to show as warnings"),
});

export const descriptorSchema = z
  .strictObject({
    $schema: z.string().optional(),
    id: identifier,
    name: text.max(64),
    aliases: z.array(identifier).optional(),
    description: text.optional(),
    website: webAddress.optional(),
    experimental: z.boolean().optional(),

    adapter: adapter.optional().describe("An npm package that speaks ACP"),
    archive: archive.optional().describe("A download that speaks ACP"),
    native: native.optional().describe("A program that the user installs, and that must be there"),
    programs: z.record(identifier, program).optional().describe("Other programs in the adapter's tree"),

    terminal: terminal.optional(),
    login: login.optional(),
    protocol: protocol.optional(),

    credentials: credentials.optional(),
    settings: z.array(settingsFile).optional(),
    rules: z.array(innerPath).optional().describe("Files and folders that forbid things; restored at every launch"),
    portable: z.array(innerPath).optional().describe("Files and folders that `home sync` copies"),
    sessions: z.array(innerPath).optional().describe("Where in the home sessions are kept; the whole home is mounted"),
    socket: innerPath.optional().describe("The longest path in the home at which the agent binds a socket"),
    innerSandbox: z.boolean().optional().describe("Its tools run under bubblewrap, which needs user namespaces"),
    env: environment.optional(),
  })
  .superRefine(({ adapter, archive, native, programs, terminal }, context) => {
    if ([adapter, archive, native?.acp].filter(Boolean).length !== 1) {
      const message = "Expected exactly one of `adapter`, `archive` and `native.acp`";
      context.addIssue({ code: "custom", path: ["adapter"], message });
    }
    for (const [field, name] of Object.entries({ adapter: adapter?.program, terminal: terminal?.program })) {
      if (name === undefined || programs?.[name]) continue;
      context.addIssue({ code: "custom", path: [field, "program"], message: "Expected a key of `programs`" });
    }
  });

export type AgentDescriptor = z.infer<typeof descriptorSchema>;
export type Match = z.infer<typeof match>;
