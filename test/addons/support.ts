import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { AddonDescriptor } from "../../index.js";
import type { Machine } from "../support/machine.js";
import { put } from "../support/program.js";

export const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));

/** Every path below a folder with its mode and content, and no times. Links are not followed. */
export function contents(folder: string, prefix = ""): Record<string, string> {
  const entries = readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) return [[prefix + name, "folder"], ...Object.entries(contents(path, `${prefix}${name}/`))];
    return [[prefix + name, stats.isSymbolicLink() ? readlinkSync(path) : `${stats.mode} ${readFileSync(path)}`]];
  });
  return Object.fromEntries(entries);
}

/** The fake agent, with the library at hand and ways to describe the add-on `extra` for it. */
export async function setUp(machine: Machine, addon: Partial<AddonDescriptor> = {}) {
  await machine.addNativeAgent();
  const library = await machine.open();
  const homes = join(machine.dir, "homes/fake");
  const home = join(homes, "default");
  const describe = (fields: object, id = "extra") =>
    put(join(machine.dir, "config/addons", `${id}.json`), { id, agents: ["fake"], ...fields });
  describe(addon);
  return {
    ...{ library, homes, home, describe },
    inHome: (path: string, content: string | object) => put(join(home, path), content),
    add: (options = {}) => library.addAddon("fake", "extra", options),
    remove: (options = {}) => library.removeAddon("fake", "extra", options),
  };
}

/** Publishes `extra-lib`, whose bin records where it and the home are. */
export function publishLibrary(machine: Machine, version = "1.0.0") {
  const setup = `#!/usr/bin/env node
require("fs").writeFileSync(process.env.HOME + "/paths.json", JSON.stringify({ home: process.env.HOME, code: __dirname }));`;
  machine.registry.publish({
    name: "extra-lib",
    version,
    manifest: { bin: { "extra-setup": "setup.js" } },
    files: { "index.js": `module.exports = "${version}";`, "setup.js": setup },
  });
  return [{ package: "extra-lib", version }];
}

export const shell = (script: string, ...writes: string[]) => ({ run: ["sh", "-c", script], writes });
