import { closeSync, openSync, readSync, realpathSync, utimesSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { AgentError } from "../../../base/errors.js";
import { ifPresent, writeAtomically } from "../../../base/files.js";
import { STATE_FORMAT } from "../../../base/state-file.js";
import { INSTALLED_TIME } from "../find.js";
import { labelOf, listingPath } from "../layout.js";
import { writeNotes } from "../notes.js";
import { digestOf, sortFiles } from "../scan.js";
import type { Tree, TreeFile, TreeProgram, TreeSpec } from "../tree.js";
import type { Writer } from "./writer.js";

/** Each costs a launch one `stat`. */
const MOST_BINARIES = 24;
/** ELF, Mach-O (thin and universal) and PE. */
const MACHINE_CODE = /^(7f454c46|c[ef]faedfe|cafebabe|4d5a)/;

export interface Built {
  readonly writer: Writer;
  /** The file of each program. */
  readonly programs: Readonly<Record<string, string>>;
  readonly tarballs: readonly string[];
  readonly node?: string;
  /** Stores the lock or checksum. It is called once the tree is known to be whole, so that no bad one is frozen. */
  readonly freeze: () => void;
}

/** Finishes a build: after this its folder is never edited. */
export function seal(spec: TreeSpec, build: string, { writer, tarballs, node, ...built }: Built): Tree {
  const path = writer.root;
  const programs: Record<string, TreeProgram> = {};
  for (const [name, found] of Object.entries(built.programs)) {
    const file = realFile(found, spec, writer);
    programs[name] = { file, kind: kindOf(join(path, file)) };
    if (programs[name].kind === "native") writer.makeExecutable(file);
  }
  const files = sortFiles([...writer.files.values()]);
  const starts = Object.values(programs).map(({ file }) => writer.files.get(file) as TreeFile);
  const watched = [...new Set([...starts, ...nativeBinaries(path, files)])];
  for (const [file] of watched) utimesSync(join(path, file), INSTALLED_TIME, INSTALLED_TIME);
  const digest = digestOf(files);
  built.freeze();
  writeNotes(build, { tarballs, digest });
  writeAtomically(listingPath(build), JSON.stringify({ format: STATE_FORMAT, files }));
  return { spec, path, digest, ...(node && { node }), programs, watched };
}

export function isMachineCode(head: Buffer): boolean {
  return MACHINE_CODE.test(head.toString("hex", 0, 4));
}

export function headOf(path: string): Buffer {
  const head = Buffer.alloc(512);
  const file = openSync(path, "r");
  try {
    return head.subarray(0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}

function realFile(file: string, spec: TreeSpec, { root, files }: Writer): string {
  const real = ifPresent(() => relative(realpathSync(root), realpathSync(join(root, file))).replaceAll(sep, "/"));
  if (real && files.has(real)) return real;
  const message = `${labelOf(spec)} has no file \`${file}\` to run`;
  throw new AgentError({
    code: "INSTALL_FAILED",
    message,
    hint: "Correct the descriptor's `command`, or use another version",
  });
}

function kindOf(path: string): TreeProgram["kind"] {
  const head = headOf(path);
  const shebang = /^#!.*/.exec(head.toString("latin1"))?.[0];
  if (shebang) return /[/\s]node(js)?(\s|$)/.test(shebang) ? "node" : "native";
  return /\.[cm]?js$/.test(path) && !isMachineCode(head) ? "node" : "native";
}

function nativeBinaries(root: string, files: readonly TreeFile[]): TreeFile[] {
  const isLikely = ([path, kind, size]: TreeFile): boolean =>
    kind === "executable" || (kind === "file" && (size > 2 ** 22 || /\.(node|exe|dll|dylib|so)$/.test(path)));
  const largest = files.filter(isLikely).sort((left, right) => right[2] - left[2]);
  const binaries = largest.slice(0, 8 * MOST_BINARIES).filter(([path]) => isMachineCode(headOf(join(root, path))));
  return binaries.slice(0, MOST_BINARIES);
}
