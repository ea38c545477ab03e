import { readdirSync } from "node:fs";
import { ifPresent } from "../../../base/files.js";

const FOLDERS = `
  /usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /run/current-system/sw
  /sys/devices/system/cpu /var/lib/ca-certificates`;

/** Programs' own settings. Keys, other accounts, and settings that may hold a registry's password stay out. */
const SETTINGS = `
  alternatives ld.so.cache ld.so.conf ld.so.conf.d ld-musl-x86_64.path ld-musl-aarch64.path
  os-release debian_version localtime timezone group shells profile bash.bashrc inputrc terminfo fonts mime.types
  resolv.conf hosts host.conf nsswitch.conf gai.conf services protocols
  ssl/certs ssl/cert.pem ssl/ca-bundle.pem ssl/openssl.cnf ca-certificates crypto-policies
  pki/ca-trust pki/java pki/tls/certs pki/tls/cert.pem pki/tls/openssl.cnf
  maven/m2.conf maven/logging ssl/certs/ca-certificates.crt ssl/certs/ca-bundle.crt pki/tls/certs/ca-bundle.crt`;

/** Languages that keep a part of their installation in /etc. */
const LANGUAGES = /^(java(-.*)?|python[\d.]*|perl|R)$/;

/** What any program may need of the system. Most machines lack some of it. */
export function systemPaths(): string[] {
  const words = (text: string): string[] => text.trim().split(/\s+/);
  const inEtc = [...words(SETTINGS), ...readdirSync("/etc").filter((name) => LANGUAGES.test(name))];
  // One by one, so that /opt itself can take the user's mounts.
  const optional = ifPresent(() => readdirSync("/opt"))?.map((name) => `/opt/${name}`) ?? [];
  return [...words(FOLDERS), ...optional, ...inEtc.map((name) => `/etc/${name}`)];
}
