import { type ChildProcess, spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { build } from "rolldown";
import { afterAll, afterEach, beforeAll } from "vitest";
import { randomId } from "../../../base/files.js";
import { shippedFile } from "../../../base/package-root.js";
import type { TreeSpec } from "../../../runtime/store/tree.js";
import type { Store } from "./store.js";

/** Lets a test file run the store in real processes. */
export function useProcesses() {
  const dir = shippedFile(".cache", `store-driver-${randomId()}`);
  const children: ChildProcess[] = [];
  beforeAll(async () => {
    await build({
      input: shippedFile("test/store/support/driver.ts"),
      platform: "node",
      external: /^[\w@]/,
      output: { dir, format: "cjs", entryFileNames: "[name].cjs", chunkFileNames: "[name]-[hash].cjs" },
    });
  });
  afterEach(() => {
    for (const child of children.splice(0)) child.kill("SIGKILL");
  });
  afterAll(() => rmSync(dir, { recursive: true }));

  return (store: Store, operation: "ensure" | "repair" | "prune", spec: TreeSpec, wrapper: string[] = []) => {
    const [command, ...args] = [...wrapper, process.execPath, `${dir}/driver.cjs`, operation, JSON.stringify(spec)];
    const child = spawn(command!, args, { env: store.env, stdio: ["ignore", "pipe", "inherit"] });
    children.push(child);
    /** The tree or the error; nothing from a process that was killed. */
    const result: Promise<any> = text(child.stdout).then((line) => (line ? JSON.parse(line) : undefined));
    return { child, result };
  };
}
