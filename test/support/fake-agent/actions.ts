import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type ChildKind, LIFETIME_MS } from "./settings.js";

/** `~/` is the agent's home; other relative paths are in its working directory. */
const locate = (path: string) => (path.startsWith("~") ? join(homedir(), path.slice(1)) : resolve(path));

function withFolder(path: string) {
  fs.mkdirSync(dirname(locate(path)), { recursive: true });
  return locate(path);
}

/** Every file and link below a folder, by relative path. Links are not followed. */
export function listFiles(folder: string, prefix = ""): Record<string, { mode: number; text?: string; link?: string }> {
  const found = {};
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const path = join(folder, name);
    const stats = fs.lstatSync(path);
    const mode = stats.mode & 0o777;
    if (stats.isDirectory()) Object.assign(found, listFiles(path, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) Object.assign(found, { [prefix + name]: { mode, link: fs.readlinkSync(path) } });
    else {
      const text = stats.isFile() && stats.size < 65_536 ? fs.readFileSync(path, "utf8") : undefined;
      Object.assign(found, { [prefix + name]: { mode, text } });
    }
  }
  return found;
}

async function startChild(kind: ChildKind): Promise<number> {
  const deaf = kind === "stubborn" ? 'process.on("SIGTERM", () => {});' : "";
  const idle = `${deaf} setTimeout(() => {}, ${LIFETIME_MS}); console.log(process.pid)`;
  const daemon = `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(idle)}], { detached: true, stdio: "inherit" }).unref()`;
  const child = spawn(process.execPath, ["-e", kind === "orphan" ? daemon : idle], {
    detached: kind === "detached" || kind === "orphan",
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [[pid]] = await Promise.all([once(child.stdout, "data"), kind === "orphan" && once(child, "exit")]);
  return Number(String(pid));
}

/** What a test can make an agent do. Each takes one object and returns JSON. */
export const actions = {
  report: () => ({
    pid: process.pid,
    argv: process.argv.slice(2),
    script: process.argv[1]!,
    env: { ...process.env } as Record<string, string>,
    cwd: process.cwd(),
    uid: process.getuid?.(),
    gid: process.getgid?.(),
    node: { path: process.execPath, version: process.versions.node, args: process.execArgv },
    home: homedir(),
    temp: tmpdir(),
    terminal: Boolean(process.stdin.isTTY),
  }),
  files: ({ path = "~" }: { path?: string } = {}) => listFiles(locate(path)),
  read: ({ path }: { path: string }) => ({ text: fs.readFileSync(locate(path), "utf8") }),
  write: ({ path, text }: { path: string; text: string }) => {
    fs.writeFileSync(withFolder(path), text);
    return { path: locate(path) };
  },
  /** Puts a symbolic link in place of whatever is at `path`. */
  link: ({ path, target }: { path: string; target: string }) => {
    fs.rmSync(withFolder(path), { force: true, recursive: true });
    fs.symlinkSync(target, locate(path));
    return {};
  },
  /** A string goes to `sh -c`. */
  run: ({ command }: { command: string | string[] }) => {
    const [file, ...args] = typeof command === "string" ? ["/bin/sh", "-c", command] : command;
    const { status, signal, stdout, stderr, error } = spawnSync(file!, args, { encoding: "utf8" });
    return { code: status, signal, stdout: stdout ?? "", stderr: stderr ?? String(error) };
  },
  echo: ({ text = "", repeat = 1 }: { text?: string; repeat?: number }) => ({ text: text.repeat(repeat) }),
  /** Loads a file that lies beside the program, only now. */
  import: ({ file = "lazy.cjs" }: { file?: string } = {}) => ({ value: require(join(__dirname, file)) }),
  listen: ({ path }: { path: string }) =>
    new Promise<{ path: string; bound: boolean }>((done, fail) => {
      const server = createServer().on("error", fail).unref();
      // An over-long path can be cut short without an error.
      server.listen(withFolder(path), () => done({ path: locate(path), bound: fs.existsSync(locate(path)) }));
    }),
  spawn: async ({ kinds }: { kinds: ChildKind[] }) => ({ pids: await Promise.all(kinds.map(startChild)) }),
  /** Writes as it is, with no line feed added. */
  print: ({ stdout = "", stderr = "", base64 = "" }: { stdout?: string; stderr?: string; base64?: string }) => {
    process.stdout.write(Buffer.concat([Buffer.from(stdout), Buffer.from(base64, "base64")]));
    process.stderr.write(stderr);
    return {};
  },
  exit: ({ code = 0, signal }: { code?: number; signal?: string }) =>
    new Promise<never>(() => (signal ? process.kill(process.pid, signal) : process.exit(code))),
};

export type Actions = typeof actions;

/** A prompt of the form `<action> [JSON]` runs that action and is answered with JSON. Any other is echoed. */
export async function answerPrompt(text: string, available: Record<string, (params: any) => unknown>) {
  const [, name = "", params = "{}"] = /^(\w+)(?: (\{.*))?$/s.exec(text) ?? [];
  if (!Object.hasOwn(available, name)) return `You said: ${text}`;
  return JSON.stringify(await available[name]!(JSON.parse(params)));
}
