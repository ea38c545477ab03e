import * as z from "zod";
import { credentials, environment, settingsFile } from "./account.js";
import { args, identifier, innerPath, match, text, variables, webAddress } from "./fields.js";
import { adapter, archive, native, program } from "./sources.js";

/** In these arguments `{}` stands for the user's value. */
const terminal = z.strictObject({
  program: identifier.optional().describe("One of `programs`; else the native CLI, else the adapter"),
  args: args.optional().describe("Put first"),
  model: args.optional().describe("Selects a model; `{}` stands for the user's value"),
  resume: args.optional().describe("Goes on with the session `{}`"),
  resumeLast: args.optional().describe("Goes on with the last session"),
});

const login = z.strictObject({
  args: args.describe("For the terminal program"),
  env: variables.optional().describe("Set for the login only"),
  instructions: text.optional().describe("Shown first, when the user must type something in the agent's UI"),
});

const protocol = z.strictObject({
  askingMode: text.optional().describe("The id of the mode in which the agent asks before it acts"),
  advisories: z
    .array(
      z.strictObject({
        meta: text.describe("The key in `_meta`"),
        when: match.describe("What its value must hold"),
        message: text.describe("The warning"),
      }),
    )
    .optional()
    .describe("Entries of a session update's `_meta` to show as warnings"),
});

export const descriptorSchema = z
  .strictObject({
    $schema: z.string().optional().describe("For editors"),
    id: identifier.describe("Names the agent and the folder of its homes: up to 48 letters, digits, dots and hyphens"),
    name: text.max(64).describe("Shown to people; it finds the agent too"),
    aliases: z.array(identifier).optional().describe("Other names that find it"),
    description: text.optional().describe("One line, for `show`"),
    website: webAddress.optional().describe("Named in hints, and by `show`"),
    experimental: z.boolean().optional().describe("Marks an agent that may change or break"),

    adapter: adapter.optional().describe("An npm package that speaks ACP"),
    archive: archive.optional().describe("A download that speaks ACP"),
    native: native.optional().describe("A program that the user installs, and that must be there"),
    programs: z.record(identifier, program).optional().describe("Other programs in the adapter's tree"),

    terminal: terminal.optional().describe("How `tui` starts it"),
    login: login.optional().describe("How `login` signs it in"),
    protocol: protocol.optional().describe("Its ways in ACP"),

    credentials: credentials.optional().describe("The keys and login files that may reach it"),
    settings: z
      .array(settingsFile)
      .optional()
      .describe("The keys of the user's settings that every launch brings along"),
    rules: z.array(innerPath).optional().describe("Files and folders that forbid things; restored at every launch"),
    portable: z.array(innerPath).optional().describe("Files and folders that `home sync` copies"),
    sessions: z.array(innerPath).optional().describe("Where in the home sessions are kept; the whole home is mounted"),
    socket: innerPath.optional().describe("The longest path in the home at which the agent binds a socket"),
    innerSandbox: z.boolean().optional().describe("Its tools run under bubblewrap, which needs user namespaces"),
    env: environment.optional().describe("Variables beyond those that every agent gets"),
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
