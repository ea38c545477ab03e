import { execFileSync } from "node:child_process";

let made: { key: string; cert: string } | undefined;

/** A self-signed certificate for the loopback address, which is its own authority. */
export function loopbackCertificate() {
  if (made) return made;
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "-"];
  const names = ["-subj", "/CN=Test registry", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"];
  const pem = execFileSync("openssl", ["req", "-x509", "-days", "2", ...key, ...names], {
    encoding: "utf8",
    stdio: "pipe",
  });
  const split = pem.indexOf("-----BEGIN CERTIFICATE");
  made = { key: pem.slice(0, split), cert: pem.slice(split) };
  return made;
}
