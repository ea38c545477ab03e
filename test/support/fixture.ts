import { test as base } from "vitest";
import type { Kandev } from "./kandev.js";
import { createMachine, type Machine } from "./machine.js";
import type { TestRegistry } from "./registry.js";

export { describe, expect } from "vitest";
export { put } from "./program.js";

/** Each test gets a fresh machine. */
export const test = base.extend<{ machine: Machine; kandev: Kandev; registry: TestRegistry }>({
  machine: async ({}, use) => {
    const machine = await createMachine();
    await use(machine);
    await machine[Symbol.asyncDispose]();
  },
  kandev: ({ machine }: { machine: Machine }, use: (kandev: Kandev) => Promise<void>) => use(machine.kandev),
  registry: ({ machine }, use) => use(machine.registry),
});
