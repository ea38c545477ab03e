import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { randomId } from "../../base/files.js";
import { quoteAll } from "../../base/shell-quote.js";
import type { Kandev } from "./kandev.js";
import { createMachine, type Machine } from "./machine.js";
import { put } from "./program.js";
import { openPrivateNetwork } from "./real-agent-network.js";

export function node24(): string {
  const path = process.env.KANDEV_TEST_NODE24;
  if (!path) throw new Error("Set KANDEV_TEST_NODE24 to the path of a Node 24 binary");
  return path;
}

/** Makes a new machine keep its trees and caches in `store`, so that machines install each adapter once between them. */
export function shareStore(machine: Machine, store = process.env.KANDEV_TEST_STORE) {
  if (!store) return;
  mkdirSync(machine.dir, { recursive: true });
  for (const folder of ["data", "cache"]) {
    mkdirSync(join(store, folder), { recursive: true });
    symlinkSync(join(store, folder), join(machine.dir, folder));
  }
}

/** The CLI with this machine's npm settings and network, for `install` only. */
export function withRealRegistry(machine: Machine, kandev: Kandev = machine.kandev): Kandev {
  const withoutOurs = Object.fromEntries(Object.keys(machine.env).map((name) => [name, undefined]));
  const PATH = [process.env.PATH, dirname(node24())].join(delimiter);
  return kandev.with({ env: { ...withoutOurs, ...process.env, PATH, KANDEV_AGENT_DIR: machine.dir } });
}

/** A machine whose `kandev` reaches nothing but a mock model. Its `node` is this process's, with Node 24 further on. */
export async function createRealMachine(store?: string) {
  const machine = await createMachine();
  shareStore(machine, store);
  machine.env.PATH += delimiter + dirname(node24());
  const network = await openPrivateNetwork();
  const kandevOn = (node: string) => {
    const script = `#!/bin/sh\nexec ${quoteAll([...network.enter, node])} "$@"\n`;
    return machine.kandev.with({ node: put(join(machine.root, `node-${randomId()}`), script) });
  };
  return {
    ...machine,
    network,
    kandevOn,
    kandev: kandevOn(process.execPath),
    install: (agent: string) => withRealRegistry(machine).json("install", agent),
    async [Symbol.asyncDispose]() {
      await machine[Symbol.asyncDispose]();
      await network[Symbol.asyncDispose]();
    },
  };
}
