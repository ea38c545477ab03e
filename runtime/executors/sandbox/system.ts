import { readdirSync } from "node:fs";
import { ifPresent } from "../../../base/files.js";
import { below } from "../confined/below.js";
import type { Mount } from "../plan.js";

const FOLDERS = `
  /usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /run/current-system/sw
  /sys/devices/system/cpu /var/lib/ca-certificates`;

/**
 * What programs cannot do without; each mount slows the start. Keys, other accounts, and settings that may hold a
 * registry's password stay out.
 */
const SETTINGS = `
  alternatives ld.so.cache ld.so.conf ld.so.conf.d ld-musl-x86_64.path ld-musl-aarch64.path
  os-release localtime group fonts maven/m2.conf maven/logging R
  resolv.conf hosts nsswitch.conf services protocols
  ssl/certs ssl/cert.pem ssl/ca-bundle.pem ssl/openssl.cnf ca-certificates/extracted crypto-policies
  pki/ca-trust pki/java pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf
  ssl/certs/ca-certificates.crt ssl/certs/ca-bundle.crt pki/tls/certs/ca-bundle.crt`;

/** What any program may need of the system. Most machines lack some of it. */
export function systemPaths(planned: readonly Mount[]): string[] {
  const words = (text: string): string[] => text.trim().split(/\s+/);
  const inEtc = [...words(SETTINGS), ...readdirSync("/etc").filter((name) => /^java(-|$)/.test(name))];
  // A read-only /opt has no room for a new mount point.
  const addsToOpt = planned.some(({ source, target }) => source !== target && below(target, "/opt"));
  const optional = addsToOpt ? (ifPresent(() => readdirSync("/opt"))?.map((name) => `/opt/${name}`) ?? []) : ["/opt"];
  return [...words(FOLDERS), ...optional, ...inEtc.map((name) => `/etc/${name}`)];
}
