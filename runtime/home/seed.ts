import type { AgentDescriptor } from "../../agents/schema/descriptor.js";

/** A whole file of the user's. It follows theirs for as long as the agent leaves it unchanged. */
export interface FileSeed {
  /** Relative to the home, with forward slashes. */
  readonly path: string;
  readonly base64: string;
  /** Restored even when the agent has changed it. */
  readonly enforced?: boolean;
}

/** One key of a JSON or TOML file in the home. */
export interface ValueSeed {
  readonly path: string;
  readonly key: readonly string[];
  readonly value: unknown;
  /** Restored even when the agent has changed it. */
  readonly enforced?: boolean;
}

/** A file of ours in the launch's private temp folder. */
export interface TempFile {
  readonly path: string;
  readonly content: string;
  readonly executable?: boolean;
  /** It is a link to the folder that `content` names. */
  readonly link?: boolean;
}

/** What a home gets before a launch. It holds secrets, and is plain JSON so that it can travel to another machine. */
export interface HomeSeed {
  readonly files: readonly FileSeed[];
  readonly values: readonly ValueSeed[];
  readonly temp: readonly TempFile[];
  /** For a home that could not be seen when planning: the keys and tokens that a login in one of these files would beat. */
  readonly unchosen?: Pick<NonNullable<AgentDescriptor["credentials"]>, "keys" | "files"> & {
    readonly tokens: readonly string[];
  };
}

/** Where a launch keeps its state, on the machine that holds the home. */
export interface LaunchHome {
  readonly agent: string;
  readonly name: string;
  /** `temporary` is removed afterwards; `host` is the real home, and gets no seed but its temp files. */
  readonly kind: "named" | "temporary" | "host";
  readonly path: string;
  /** The private temp folder, removed afterwards. */
  readonly temp: string;
  readonly seed: HomeSeed;
}
