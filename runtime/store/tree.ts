import type { Platform } from "../../base/platform.js";

/** A file to run: a package's bin, or the first file below node_modules that one of the globs matches. */
export interface ProgramSpec {
  readonly package?: string;
  readonly bin?: string;
  readonly files?: readonly string[];
}

export interface NpmTreeSpec {
  readonly source: "npm";
  readonly package: string;
  readonly version: string;
  /** Further packages at the top of the tree, with their exact versions. */
  readonly companions?: Readonly<Record<string, string>>;
  readonly platform: Platform;
  /** `main` must be found; any other that is not is left out of the tree's `programs`. */
  readonly programs: Readonly<Record<string, ProgramSpec>>;
  readonly scripts?: readonly string[];
  readonly baselineSuffix?: string;
  readonly omitPeers?: boolean;
}

export interface ArchiveTreeSpec {
  readonly source: "archive";
  /** Stands where a package name does: an agent's id, or `Node.js`. */
  readonly package: string;
  readonly version: string;
  readonly platform: Platform;
  readonly url: string;
  readonly sha256?: string;
  /** The path of `main` inside the archive. */
  readonly command: string;
}

/** All that decides what a tree holds. Plain JSON. */
export type TreeSpec = NpmTreeSpec | ArchiveTreeSpec;

export interface TreeProgram {
  /** Relative to the tree, with forward slashes. */
  readonly file: string;
  /** A `node` program is started with a Node that we choose; a `native` one by itself. */
  readonly kind: "node" | "native";
}

/** A published tree. Its folder is never edited. */
export interface Tree {
  readonly spec: TreeSpec;
  /** The folder that holds `node_modules`, or an archive's files. */
  readonly path: string;
  /** 32 hexadecimal digits, the same for the same files on any machine. */
  readonly digest: string;
  /** The `engines.node` of the top packages, all at once. */
  readonly node?: string;
  readonly programs: Readonly<Record<string, TreeProgram>>;
  /** The programs and native binaries, which every launch looks at. */
  readonly watched?: readonly TreeFile[];
}

/** The path is relative to the tree, with forward slashes. `content` is a file's SHA-256 or a link's target. */
export type TreeFile = readonly [path: string, kind: "file" | "executable" | "link", size: number, content: string];

export interface Damage {
  /** Relative to the tree. */
  readonly file: string;
  readonly problem: "missing" | "altered" | "added" | "not executable";
}
