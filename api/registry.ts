import { type CallOptions, type HostOptions, readContext } from "../base/context.js";
import type { Directories } from "../base/directories.js";
import { type AddonsApi, addonsApi } from "./addons.js";
import { type AgentsApi, agentsApi } from "./agents.js";
import { callsIn } from "./call.js";
import { type LaunchingApi, launchingApi } from "./launching.js";
import { type SetupApi, setupApi } from "./setup.js";
import { type VersionsApi, versionsApi } from "./versions.js";

export interface Registry extends AgentsApi, LaunchingApi, VersionsApi, SetupApi, AddonsApi {
  readonly dirs: Directories;
}

/** `onProgress` serves every call that has no listener of its own. */
export type RegistryOptions = HostOptions & Pick<CallOptions, "onProgress">;

export async function openRegistry(options: RegistryOptions = {}): Promise<Registry> {
  const host = { ...readContext(options), onProgress: options.onProgress };
  const call = callsIn(host);
  return {
    dirs: host.dirs,
    ...agentsApi(call),
    ...launchingApi(call),
    ...versionsApi(call),
    ...setupApi(call),
    ...addonsApi(call),
  };
}
