import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../../base/files.js";
import type { LaunchPlan, Mount } from "../plan.js";

/** Where Debian, Fedora, SUSE, and Alpine and macOS keep theirs. TLS libraries all look in the first. */
export const CA_BUNDLES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/ssl/cert.pem",
] as const;

/**
 * This machine's authorities, for an image with none. Node has its own, so the slim Node images ship without, and an
 * agent in another language can then reach no provider. It is a copy, since a virtual machine cannot mount our /etc.
 */
export function lendAuthorities({ home }: LaunchPlan): Mount[] {
  const bundle = CA_BUNDLES.find(existsSync);
  if (!bundle) return [];
  const source = join(home.temp, ".authorities");
  writeAtomically(source, readFileSync(bundle));
  return [{ source, target: CA_BUNDLES[0], writable: false, role: "certificate" }];
}
