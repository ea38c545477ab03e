import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { randomId } from "../../../base/files.js";
import { quoteAll } from "../../../base/shell-quote.js";
import { type Engine, launchFlags, provided } from "../../engines/engine.js";
import type { Kandev } from "../../support/kandev.js";
import { createMachine } from "../../support/machine.js";
import { put } from "../../support/program.js";

export type Rig = Awaited<ReturnType<typeof createRig>>;

/** A scratch machine that reaches one engine, as the engine's user. */
export async function createRig(engine: Engine) {
  const machine = await createMachine();
  const prepared = await engine.prepare?.(machine);
  Object.assign(machine.env, engine.env, prepared?.env);
  // The wrappers that keep clients in the private network must come before Node's folder, which may be /usr/bin.
  const wrappers = engine.env.PATH?.includes(provided("BIN")) ? [provided("BIN")] : [];
  machine.env.PATH = [machine.bin, ...wrappers, dirname(process.execPath), machine.env.PATH].join(":");
  const flags = launchFlags({ ...engine, settings: { ...engine.settings, ...prepared?.settings } });

  /** The CLI behind a command prefix. What the test wrote as root is first handed to the engine's user. */
  function behind(prefix: string[]): Kandev {
    const { uid, gid } = engine.user ?? {};
    if (!uid && prefix.length === 0) return machine.kandev;
    const handOver = uid ? quoteAll(["chown", "-Rh", "--from=0", `${uid}:${gid}`, machine.root]) : ":";
    const become = uid ? ["setpriv", `--reuid=${uid}`, `--regid=${gid}`, "--clear-groups"] : [];
    const script = `#!/bin/sh\n${handOver} 2>/dev/null\nexec ${quoteAll([...prefix, ...become, process.execPath])} "$@"\n`;
    return machine.kandev.with({ node: put(join(machine.root, `node-${randomId()}`), script) });
  }

  /** A new workspace, a new home, and the flags that choose both. `mark` is in the environment of all that it starts. */
  async function place(name = "work") {
    const id = randomId(6);
    const folder = join(machine.workspace, id, name);
    mkdirSync(folder, { recursive: true });
    const cwd = (await engine.workspace?.(folder)) ?? folder;
    const mark = `TEST_MARK=${id}`;
    return { folder, cwd, mark, home: id, flags: [...flags, "--cwd", cwd, "--home", id, "--env", mark] };
  }

  return {
    ...{ machine, flags, place, behind },
    kandev: behind([]),
    async [Symbol.asyncDispose]() {
      await prepared?.teardown?.();
      await machine[Symbol.asyncDispose]();
    },
  };
}

/** One rig for the tests of a `describe`, so that they share one install. Read it inside a test. */
export function shareRig(engine: Engine, setUp: (rig: Rig) => Promise<unknown>): Rig {
  const rig = {} as Rig;
  beforeAll(async () => {
    await setUp(Object.assign(rig, await createRig(engine)));
  });
  afterAll(() => rig[Symbol.asyncDispose]());
  return rig;
}

/** The command lines of the processes whose `environ` or `cmdline` has the text. Containers and pods show here too. */
export function processesWith(file: "environ" | "cmdline", text: string): string[] {
  const read = (pid: string, name: string) => {
    try {
      return readFileSync(`/proc/${pid}/${name}`, "utf8");
    } catch {
      return "";
    }
  };
  const pids = readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && read(pid, file).includes(text));
  return pids.map((pid) => read(pid, "cmdline").replaceAll("\0", " "));
}
