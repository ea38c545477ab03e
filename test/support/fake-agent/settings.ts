/** `version` is the `--version` call and `start` is before any message. Any other phase is the name of an ACP method. */
export type Phase = "version" | "start" | "initialize" | "session/new" | "session/prompt" | (string & {});

export interface FakeSettings {
  /** What `agentInfo` and `--version` report. */
  name?: string;
  version?: string;
  /** In place of `<name> <version>`. */
  versionOutput?: string;
  /** Ids, the current one first. */
  models?: string[];
  modes?: string[];
  /** Offers `models` and `session/set_model`, as older agents do, in place of `configOptions`. */
  legacyModels?: boolean;
  /** Also offers a method whose `terminal-auth` command is this very program, with `login`. */
  terminalAuth?: boolean;
  authMethods?: object[];
  /** With one of these among its arguments it prints its report and exits, as a stand-in for a terminal UI. */
  terminalArgs?: string[];
  /** Files below HOME that `login` writes. */
  loginWrites?: Record<string, string>;
  /** For the terminal UI and for `die`. */
  exitCode?: number;
  /** Exits in that phase, with DEATH_MARKER and MADE_UP_TOKEN on stderr. */
  die?: Phase;
  /** Variables whose values it also prints as it dies. */
  leak?: string[];
  hang?: Phase;
  /** Answers -32000. */
  authRequired?: Phase;
  /** Answers -32603. */
  fail?: Phase;
  /** Printed on stdout before each reply; `true` is NOISE. */
  noise?: boolean | string[];
  /** Ignores EOF and SIGTERM. */
  stubborn?: boolean;
  /** Grandchildren to start at once. */
  children?: ChildKind[];
  /** Files of its package to load at start, so that damage to them is an early exit. */
  requires?: string[];
  /** Gets a JSON line for each start, grandchild and message, wherever it can be written. */
  journal?: string;
}

/** `detached` has a session of its own; `orphan` also loses its parent at once, as a daemon does. */
export type ChildKind = "plain" | "stubborn" | "detached" | "orphan";

export const DEATH_MARKER = "fake agent: the flux capacitor broke";
export const MADE_UP_TOKEN = "sk-ant-api03-madeUp0123456789madeUp0123456789madeUp";
export const NOISE = ["Welcome to the fake agent!", "42", "\u001b[2J\u001b[H", '{"level":"info","msg":"migrating"}'];

/** Nothing outlives a failed test for longer. */
export const LIFETIME_MS = 120_000;
