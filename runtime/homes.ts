import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { type AgentReference, findAgent } from "../agents/lookup.js";
import type { Context } from "../base/context.js";
import { AgentError, hasCode } from "../base/errors.js";
import { ifPresent } from "../base/files.js";
import { loadDefaults } from "./config/defaults.js";
import { homePath } from "./home/locate.js";
import { deleteHome } from "./home/prepare.js";
import { readHomeRecord } from "./home/record.js";
import type { LaunchSettings } from "./launch-options.js";
import { readRuns } from "./running/records.js";

export type HomeOptions = Pick<LaunchSettings, "home">;

export interface HomeInfo {
  readonly agent: string;
  readonly name: string;
  readonly path: string;
  readonly exists: boolean;
  readonly inUse: boolean;
  /** When a launch last prepared it. */
  readonly lastUsed: string | null;
}

export function listHomes(context: Context): HomeInfo[] {
  const used = homesInUse(context);
  return folders(context.dirs.homes).flatMap((agent) =>
    folders(join(context.dirs.homes, agent)).map((folder) => {
      const path = join(context.dirs.homes, agent, folder);
      return describe(agent, nameOf(path) ?? folder, path, used);
    }),
  );
}

/** The named home that `--home`, or else the config file, selects. It need not exist yet. */
export async function findHome(agent: AgentReference, options: HomeOptions, context: Context): Promise<HomeInfo> {
  // The homes of an agent whose descriptor has been deleted can still be found and removed.
  const descriptor = await findAgent(agent, context).then(
    (found) => found.descriptor,
    (error) => {
      if (typeof agent === "string" && folders(context.dirs.homes).includes(agent)) return { id: agent, name: agent };
      throw error;
    },
  );
  const { home: name = "default" } = (await loadDefaults(context))(descriptor, options);
  if (name === "host" || name === "temporary") {
    throw new AgentError({
      code: "USAGE",
      message: `\`${name}\` is not a named home`,
      hint: "See the names with `kandev agent home list`",
    });
  }
  return describe(descriptor.id, name, homePath(descriptor.id, name, context), homesInUse(context));
}

export async function removeHome(agent: AgentReference, options: HomeOptions, context: Context): Promise<HomeInfo> {
  const home = await findHome(agent, options, context);
  const named = `home \`${home.name}\` of ${home.agent}`;
  if (!home.exists)
    throw new AgentError({
      code: "HOME_NOT_FOUND",
      message: `There is no ${named}`,
      hint: "See them all with `kandev agent home list`",
    });
  if (home.inUse)
    throw new AgentError({
      code: "HOME_IN_USE",
      message: `The ${named} is in use`,
      hint: "Find the run with `kandev agent ps`, and end it with `kandev agent stop <id>`",
    });
  deleteHome(home.path);
  return { ...home, exists: false };
}

function describe(agent: string, name: string, path: string, used: ReadonlySet<string>): HomeInfo {
  const stat = statSync(path, { throwIfNoEntry: false });
  return {
    agent,
    name,
    path,
    exists: stat !== undefined,
    inUse: used.has(path),
    lastUsed: stat?.ctime.toISOString() ?? null,
  };
}

function homesInUse(context: Context): Set<string> {
  return new Set(readRuns(context).live.flatMap(({ home, remote }) => (remote ? [] : home.path)));
}

function nameOf(path: string): string | undefined {
  try {
    return readHomeRecord(path)?.name;
  } catch (error) {
    if (hasCode(error, "STATE_CORRUPT", "STATE_TOO_NEW")) return undefined;
    throw error;
  }
}

function folders(parent: string): string[] {
  const entries = ifPresent(() => readdirSync(parent, { withFileTypes: true })) ?? [];
  return entries
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith("."))
    .map(({ name }) => name)
    .sort();
}
