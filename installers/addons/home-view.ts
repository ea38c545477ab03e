import { join } from "node:path";
import { AgentError } from "../../base/errors.js";
import { quote } from "../../base/shell-quote.js";
import { FOLDER, markAt, markOfBytes, namesIn } from "../../runtime/home/extras/changes.js";
import type { Undoing } from "../../runtime/home/extras/undo.js";
import { readInHome } from "../../runtime/home/home-files.js";

/** A home as it will be once the add-on's earlier version is out of it. */
export class HomeView {
  readonly path: string;
  readonly #outcome: Undoing["outcome"];

  constructor(path: string, undoing?: Undoing) {
    this.path = path;
    this.#outcome = undoing?.outcome ?? new Map();
  }

  mark(path: string): string | undefined {
    const coming = this.#outcome.get(path);
    if (coming === undefined) return markAt(this.path, path);
    return typeof coming === "string" ? undefined : markOfBytes(coming);
  }

  read(path: string): Buffer | undefined {
    const coming = this.#outcome.get(path) ?? readInHome(this.path, path);
    return typeof coming === "string" ? undefined : coming;
  }

  /** The path itself, or what lies directly in it if it is a folder. */
  nearby(path: string): string[] {
    return this.mark(path) === FOLDER ? namesIn(this.path, path).map((name) => `${path}/${name}`) : [path];
  }

  inTheWay(path: string): AgentError {
    const place = join(this.path, path);
    const isLink = this.mark(path)?.startsWith("link");
    return new AgentError({
      code: isLink ? "UNSAFE_HOME" : "ADDON_FAILED",
      message: `The add-on would replace ${isLink ? "the link " : ""}${place}, which is not its own`,
      hint: `Look at it, then move it away: \`mv ${quote(place)} ${quote(`${place}.old`)}\``,
    });
  }
}
