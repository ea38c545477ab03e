import type { Mount } from "../plan.js";

/** `--mount` is a line of CSV, so any path can be quoted in it; `--volume` cannot carry a colon. */
export function mountOption({ source, target, writable }: Mount): string {
  const field = (text: string): string => `"${text.replaceAll('"', '""')}"`;
  const fields = ["type=bind", field(`source=${source}`), field(`target=${target}`), ...(writable ? [] : ["readonly"])];
  return `--mount=${fields.join(",")}`;
}
