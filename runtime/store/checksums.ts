import { join } from "node:path";
import { quote } from "../../base/shell-quote.js";
import { readState, writeState } from "../../base/state-file.js";
import { fileName, labelOf, type Place } from "./layout.js";
import type { ArchiveTreeSpec } from "./tree.js";

export function checksumPath(spec: ArchiveTreeSpec, { dirs }: Place): string {
  return join(dirs.data, "checksums", "v1", `${fileName(labelOf(spec), spec.url)}.json`);
}

/** The archive's declared SHA-256, or the one recorded at its first download, as an integrity. */
export function archiveIntegrity(spec: ArchiveTreeSpec, place: Place): string | undefined {
  const path = checksumPath(spec, place);
  const parse = ({ sha256 }: Record<string, unknown>): string | undefined => /^[0-9a-f]{64}$/.exec(String(sha256))?.[0];
  const remedy = `Run \`rm ${quote(path)}\`, and the next download is trusted`;
  const sha256 = spec.sha256 ?? readState(path, { what: "checksum record", remedy, parse });
  return sha256 && `sha256-${Buffer.from(sha256, "hex").toString("base64")}`;
}

export function recordIntegrity(spec: ArchiveTreeSpec, integrity: string, place: Place): void {
  const sha256 = Buffer.from(integrity.slice("sha256-".length), "base64").toString("hex");
  if (!spec.sha256) writeState(checksumPath(spec, place), { sha256 }, { durable: true });
}
