import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { AgentError, hasCode } from "../../base/errors.js";
import { ifPresent, writeAtomically } from "../../base/files.js";
import { quote } from "../../base/shell-quote.js";
import { MAX_FILE_BYTES } from "../../base/user-json.js";

// The agent can write anywhere in its home, so nothing here follows a link. Paths are relative to the home.

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK } = constants;

/** The file's bytes, or `undefined` for anything but a plain file of a sane size. */
export function readInHome(home: string, path: string): Buffer | undefined {
  if (!existsSync(join(home, path))) return undefined;
  try {
    return atHomePath(home, path, false, (place) => {
      // Without O_NONBLOCK a planted FIFO would hang us.
      const file = openSync(place, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
      try {
        const stat = fstatSync(file);
        return stat.isFile() && stat.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
      } finally {
        closeSync(file);
      }
    });
  } catch (error) {
    if (hasCode(error, "ENOENT", "ELOOP", "ENXIO", "UNSAFE_HOME")) return undefined;
    throw error;
  }
}

/** A file that is past our limit is the agent's all the same, and must not be taken for an absent one. */
export function requireReadable(home: string, path: string): void {
  const place = join(home, path);
  const stat = ifPresent(() => lstatSync(place));
  if (!stat?.isFile() || stat.size <= MAX_FILE_BYTES) return;
  throw new AgentError({
    code: "LIMIT_EXCEEDED",
    message: `${place} is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB, so your settings cannot be put in it`,
    hint: "Shorten it, or use another `--home`",
  });
}

export function writeInHome(home: string, path: string, content: string | Uint8Array, mode = 0o600): void {
  atHomePath(home, path, true, (place) => {
    if (lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) throw unsafe(join(home, path), "a plain file");
    writeAtomically(place, content, { mode });
  });
}

export function removeInHome(home: string, path: string): void {
  if (existsSync(join(home, path))) atHomePath(home, path, false, (place) => rmSync(place, { force: true }));
}

/**
 * Calls `act` with a path for the entry whose folders are known to be real ones. On Linux each folder is held open and
 * reached through /proc, so an agent that is running in the same home cannot swap one for a link meanwhile.
 */
export function atHomePath<T>(home: string, path: string, create: boolean, act: (place: string) => T): T {
  const parts = path.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  const pinned = existsSync("/proc/self/fd");
  const open: number[] = [];
  try {
    let folder = home;
    for (const [index, part] of parts.slice(0, -1).entries()) {
      folder = join(folder, part);
      if (create && !lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (!lstatSync(folder).isDirectory()) throw unsafe(join(home, ...parts.slice(0, index + 1)), "a folder");
      if (!pinned) continue;
      open.push(openSync(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
      folder = `/proc/self/fd/${open.at(-1)}`;
    }
    return act(join(folder, parts.at(-1) ?? ""));
  } catch (error) {
    // The user knows the home by its own path.
    if (error instanceof Error)
      error.message = error.message.replace(/\/proc\/self\/fd\/\d+/g, () => dirname(join(home, path)));
    throw error;
  } finally {
    for (const descriptor of open) closeSync(descriptor);
  }
}

function unsafe(path: string, expected: string): AgentError {
  return new AgentError({
    code: "UNSAFE_HOME",
    message: `${path} should be ${expected}, and is a link or something else that the agent may have put there`,
    hint: `Look at it, then move it away: \`mv ${quote(path)} ${quote(`${path}.old`)}\``,
  });
}
