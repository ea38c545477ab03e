import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { AgentError } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";

/** Turns the paths that steps have recorded, of the stage and of the tree, into paths of the home. */
export class Relocation {
  /** Whether any file now names the home. */
  used = false;
  readonly #stage: string;
  readonly #swaps: (readonly [string, string])[];

  constructor(stage: string, home: string, tree?: { readonly path: string; readonly entrance: string }) {
    this.#stage = stage;
    const paths = tree ? [realpathSync(tree.path), tree.path] : [];
    // Only the last name differs, and it needs no quoting, so the swap is right in any syntax.
    this.#swaps = [
      [basename(stage), basename(home)],
      ...paths.map((path) => [path, join(home, tree?.entrance ?? "")] as const),
    ];
  }

  /** `path` is a file or link of the stage. */
  apply(path: string): void {
    const place = join(this.#stage, path);
    const stats = lstatSync(place);
    const bytes = stats.isSymbolicLink() ? readlinkSync(place, "buffer") : readFileSync(place);
    if (!this.#swaps.some(([from]) => bytes.includes(from))) return;
    if (bytes.includes(0) || !isUtf8(bytes)) {
      throw new AgentError({
        code: "ADDON_FAILED",
        message: `The add-on's ${path} names the folder in which it was made, and is not text that could be corrected`,
        hint: "Leave that file out of `writes`, or have the command record relative paths",
      });
    }
    this.used = true;
    const text = this.#swaps.reduce((rest, [from, to]) => rest.replaceAll(from, () => to), bytes.toString());
    if (stats.isFile()) writeAtomically(place, text, { mode: stats.mode });
    else {
      rmSync(place);
      symlinkSync(text, place, "junction");
    }
  }
}
