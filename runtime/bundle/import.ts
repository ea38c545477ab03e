import { closeSync, existsSync, openSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { descriptorFolder } from "../../agents/lookup.js";
import { type Context, warn } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import type { TrialOptions } from "../pin/candidate.js";
import { agentsWhere } from "../versions/agents-here.js";
import type { BundledAgent } from "./export.js";
import { openBundle } from "./open.js";
import { adoptPins, planPins } from "./pins.js";
import { requireAgreement, unload } from "./unload.js";

export type ImportBundleOptions = TrialOptions;

export interface ImportedAgent extends BundledAgent {
  /** The version that was in force, if it was another. */
  readonly previous: string | null;
  /** This machine has a descriptor for that id and package. */
  readonly known: boolean;
}

export interface ImportBundleResult {
  readonly file: string;
  readonly platforms: readonly string[];
  readonly agents: readonly ImportedAgent[];
  readonly tarballs: number;
}

/** Checks, stores, probes what would come into force, and then moves all the pins at once. */
export async function importBundle(
  name: string,
  options: ImportBundleOptions,
  context: Context,
): Promise<ImportBundleResult> {
  const path = resolve(context.cwd, name);
  if (!existsSync(path) || !statSync(path).isFile()) {
    const hint = "Name a file that `kandev agent bundle export` wrote";
    throw new AgentError({ code: "INVALID_BUNDLE", message: `There is no file at ${path}`, hint });
  }
  const file = openSync(path, "r");
  try {
    const bundle = await openBundle(file, path, context);
    const catalog = await agentsWhere(() => true, context);
    requireAgreement(bundle, catalog, context);
    const moves = await planPins(bundle, catalog, options, context);
    await unload(file, bundle, catalog, context);
    await adoptPins(moves, context);

    const downloads = [...new Map(bundle.downloads.map(({ id, version }) => [id, version]))].map(([id, version]) => {
      const known = catalog.some((agent) => agent.id === id && agent.archive?.version === version);
      return { id, package: id, version, previous: null, known };
    });
    const agents = [...moves.map(({ agent }) => agent), ...downloads];
    for (const { id, package: from, version } of agents.filter(({ known }) => !known)) {
      const folder = descriptorFolder(context);
      warn(context, `No descriptor here is \`${id}\` with ${from}@${version}: copy it to ${folder}, and import again`);
    }
    return { file: path, platforms: bundle.platforms, agents, tarballs: bundle.tarballs.size };
  } finally {
    closeSync(file);
  }
}
