import type { Call } from "./call.js";

export type SetupApi = object;

export function setupApi(_call: Call): SetupApi {
  return {};
}
