import type { Call } from "./call.js";

export type VersionsApi = object;

export function versionsApi(_call: Call): VersionsApi {
  return {};
}
