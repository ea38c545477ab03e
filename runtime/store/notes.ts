import { readState, type StateKind, writeState } from "../../base/state-file.js";
import { notesPath } from "./layout.js";

/** What `prune` must keep for a build. */
export interface BuildNotes {
  /** Integrities, noted before the downloads begin. */
  readonly tarballs: readonly string[];
  /** Once it is finished. */
  readonly digest?: string;
}

const notesFile: StateKind<BuildNotes> = {
  what: "build record",
  remedy: "Run `kandev agent repair`",
  parse: ({ tarballs, digest }) =>
    Array.isArray(tarballs)
      ? { tarballs: tarballs.map(String), digest: digest ? String(digest) : undefined }
      : undefined,
};

export function writeNotes(build: string, notes: BuildNotes): void {
  writeState(notesPath(build), notes);
}

export function readNotes(build: string): BuildNotes | undefined {
  return readState(notesPath(build), notesFile);
}
