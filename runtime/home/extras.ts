import { existsSync } from "node:fs";
import type { Context } from "../../base/context.js";
import type { Mount } from "../executors/plan.js";
import type { Place } from "../launch/place.js";
import { type Destination, inspectTarget, type LaunchRequest } from "../launch/resolve.js";
import type { Tree } from "../store/tree.js";
import type { Variables } from "./environment.js";
import { addonsPath } from "./extras/record.js";
import { homePath } from "./locate.js";
import type { FileSeed, ValueSeed } from "./seed.js";

/** What a home's add-ons bring to a launch. */
export interface Extras {
  readonly trees: readonly Tree[];
  readonly mounts: readonly Mount[];
  readonly env: Variables;
  readonly files: readonly FileSeed[];
  readonly values: readonly ValueSeed[];
  readonly secrets: readonly string[];
}

export interface DestinationWithExtras extends Destination {
  /** What the agent's Node must fit besides. */
  readonly nodeRanges: readonly string[];
  /** It may install or repair trees. */
  bringExtras(place: Place): Promise<Extras>;
}

const NONE: Extras = { trees: [], mounts: [], env: {}, files: [], values: [], secrets: [] };

/** `inspectTarget` for a launch in the home of that name. A home without add-ons costs one `stat`. */
export async function inspectWithExtras(
  request: LaunchRequest,
  name: string,
  context: Context,
): Promise<DestinationWithExtras> {
  const home = homePath(request.descriptor.id, name, context);
  if (existsSync(addonsPath(home)))
    return (await import("./extras/launch.js")).inspectForAddons(request, { name, path: home }, context);
  return { ...(await inspectTarget(request, context)), nodeRanges: [], bringExtras: async () => NONE };
}
