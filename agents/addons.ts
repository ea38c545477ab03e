import { Mirage } from "./addons/mirage.js";
import { OhMyMusecode } from "./addons/oh-my-musecode.js";
import { PiMuseTether } from "./addons/pi-muse-tether.js";
import type { AddonDescriptor } from "./schema/addon.js";

export const builtInAddons: readonly AddonDescriptor[] = [Mirage, OhMyMusecode, PiMuseTether];
