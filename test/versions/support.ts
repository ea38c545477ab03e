import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type FakePackage, fakeAgentPackage } from "../support/fake-agent.js";
import type { Machine } from "../support/machine.js";
import { packTarball } from "../support/registry-tarball.js";

/** Publishes further versions of the fake agent. */
export async function release(machine: Machine, version: string, more: FakePackage = {}) {
  const settings = { journal: machine.journalFile, ...more.settings };
  return machine.registry.publish(await fakeAgentPackage({ version, ...more, settings }));
}

/** The agent `fake`, shipped at 1.0.0, with these versions published too. */
export async function withVersions(machine: Machine, ...versions: string[]) {
  await machine.addAgent();
  for (const version of versions) await release(machine, version);
  return machine.open();
}

export const describeFake = (machine: Machine, version: string, name = "fake-acp") =>
  machine.addDescriptor({ id: "fake", name: "fake", adapter: { package: name, version } });

export function addDownload(machine: Machine, program: string) {
  const bytes = packTarball({ "bin/agent": program });
  const file = { url: machine.registry.serve("/zipped.tar.gz", bytes), command: "bin/agent" };
  const descriptor = {
    id: "zipped",
    name: "Zipped",
    archive: { version: "1.0.0", platforms: { [`${process.platform}-${process.arch}`]: file } },
  };
  machine.addDescriptor(descriptor);
  return { descriptor, sha256: createHash("sha256").update(bytes).digest("hex") };
}

export const pinFile = (machine: Machine) => join(machine.dir, "config/pins.json");
export const pinsOf = (machine: Machine) => JSON.parse(readFileSync(pinFile(machine), "utf8")).agents;
export const starts = (machine: Machine) => machine.journal().filter(({ event }) => event === "start").length;
export const fileIn = (tree: string, name: string) => join(tree, "node_modules/fake-acp", name);

/** Such as `fake-acp@1.0.0`, for each entry of the store. */
export const stored = (machine: Machine) =>
  readdirSync(join(machine.dir, "data/store/v1"))
    .map((entry) => entry.split("_")[0])
    .sort();

export const keptTarballs = (machine: Machine) =>
  readdirSync(join(machine.dir, "cache/tarballs/v1")).filter((name) => name !== "partial");
