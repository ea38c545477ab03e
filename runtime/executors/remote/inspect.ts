import { cached, forget } from "../../../base/cached.js";
import type { Context } from "../../../base/context.js";
import { AgentError, hasCode } from "../../../base/errors.js";
import type { Target, TargetRequest } from "../executor.js";
import type { Site, Survey } from "./messages.js";
import type { Route } from "./route.js";
import { Visit } from "./visit.js";

export interface Place {
  /** Tells this target from others, in the cache. */
  readonly key: string;
  readonly site: Site;
  /** Called only if the target has to be asked. */
  readonly route: () => Route;
  /** How to get a native CLI there. */
  readonly nativeHint: (command: string) => string;
}

/** Asks the target once. After that `start` finds out whether the answer still holds, at no cost. */
export async function inspectRemotely(
  place: Place,
  request: TargetRequest,
  context: Context,
): Promise<Target & { readonly executorData: Survey }> {
  const { descriptor, nativePath, fresh } = request;
  const name = JSON.stringify([place.key, descriptor.native?.command, nativePath]);
  if (fresh) forget(name, context);
  let remembered = true;
  const ask = (): Promise<Survey> => {
    remembered = false;
    return surveyOf(place, request, context);
  };
  const survey = await cached(name, JSON.stringify([place.site, descriptor.native]), ask, context);
  const { platform, node, homes, store, cwd } = survey.facts;
  return {
    kind: "remote",
    platform,
    node,
    runsHostPrograms: false,
    native: survey.native,
    env: { PATH: survey.path },
    layout: { store },
    homes,
    cwd,
    remembered,
    executorData: { ...survey, relocating: descriptor.env?.relocating },
  };
}

async function surveyOf(place: Place, { descriptor, nativePath }: TargetRequest, context: Context): Promise<Survey> {
  const question = { site: place.site, descriptor, nativePath };
  try {
    return await Visit.begin(place.route(), { type: "inspect", question }, context, async (visit) => {
      const { survey } = await visit.expect("survey");
      await visit.leave();
      return survey;
    });
  } catch (error) {
    if (!hasCode(error, "NATIVE_CLI_MISSING")) throw error;
    // The usual hint would install it on this machine.
    throw new AgentError({
      ...(error as AgentError).toJSON(),
      hint: place.nativeHint(descriptor.native?.command ?? ""),
    });
  }
}
