import type { Call } from "./call.js";

export type AddonsApi = object;

export function addonsApi(_call: Call): AddonsApi {
  return {};
}
