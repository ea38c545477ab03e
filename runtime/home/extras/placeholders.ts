import { versionsIn } from "../../addon-spec.js";
import type { Variables } from "../environment.js";
import type { AddedAddon } from "./record.js";
import { entranceOf } from "./tree-link.js";

export function addonVariables(addon: AddedAddon, home: string): Variables {
  return Object.fromEntries(Object.entries(addon.env ?? {}).map(([name, value]) => [name, fillIn(value, addon, home)]));
}

/** Fills in `{{home}}`, `{{packages}}` and `{{version:<package>}}`. Any other text stays as it is. */
export function fillIn(text: string, addon: AddedAddon, home: string): string {
  const values = new Map([
    ["home", home],
    ["packages", `${home}/${entranceOf(addon)}/node_modules`],
    ...Object.entries(versionsIn(addon.spec)).map(([name, version]) => [`version:${name}`, version] as const),
  ]);
  return text.replace(/\{\{([^{}]+)\}\}/g, (whole, name: string) => values.get(name) ?? whole);
}
