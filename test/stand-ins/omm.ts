import type { Machine } from "../support/machine.js";
import { addMuse } from "./muse.js";

/**
 * The stand-in `muse`, with the commands that oh-my-musecode's installer calls. `plugins` has them, `settings` is a
 * build without, and under `policy` the sandbox may not be turned off.
 */
export const addMuseForOmm = (machine: Machine, build: "plugins" | "settings" | "policy") =>
  addMuse(machine, { entry: new URL(`omm/${build}.ts`, import.meta.url) });
