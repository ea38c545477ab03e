import type { Context } from "../../base/context.js";
import type { AddonSpec } from "../addon-spec.js";
import { listHomes } from "../homes.js";
import { readAdded } from "./extras/record.js";

export interface AddonTree {
  readonly agent: string;
  readonly home: string;
  readonly addon: string;
  readonly spec: AddonSpec;
}

/** The tree of every add-on in every home, at the versions that it was added with. */
export function addonTrees(context: Context): AddonTree[] {
  return listHomes(context).flatMap(({ agent, name, path }) =>
    readAdded(path).flatMap(({ id, spec }) => (spec ? [{ agent, home: name, addon: id, spec }] : [])),
  );
}
