import { posix } from "node:path";
import { folderName } from "../lock/lock.js";
import type { Wanted } from "../lock/select.js";
import type { Writer } from "./writer.js";

/** Makes bins executable and fills each node_modules/.bin. Of two bins with one name, the first in `packages` wins. */
export function linkBins(packages: readonly Wanted[], writer: Writer, targetOs: string, hostOs: string): void {
  for (const { location, bin = {} } of packages) {
    for (const [name, inner] of Object.entries(bin)) {
      const file = posix.join(location, inner);
      if (!writer.files.has(file)) continue;
      writer.makeExecutable(file);
      const folder = `${location.slice(0, -folderName(location).length)}.bin`;
      const target = posix.relative(`/${folder}`, `/${file}`);
      const path = `${folder}/${name}${targetOs === "win32" ? ".cmd" : ""}`;
      if (writer.files.has(path)) continue;
      if (targetOs === "win32") writeShim(path, target, writer);
      // Windows lets few users make links.
      else if (hostOs !== "win32") writer.link(path, target);
    }
  }
}

function writeShim(path: string, target: string, writer: Writer): void {
  const quoted = `"%~dp0\\${target.replaceAll("/", "\\").replaceAll("%", "%%").replaceAll('"', "")}"`;
  const shim = Buffer.from(`@${/\.exe$/i.test(target) ? "" : "node "}${quoted} %*\r\n`);
  writer.begin(path, shim.length, true);
  writer.write(shim);
}
