import rcompare from "semver/functions/rcompare.js";
import * as z from "zod";
import type { Context } from "../../base/context.js";
import { withDeadline } from "../../base/deadline.js";
import { AgentError } from "../../base/errors.js";
import { type Platform, platformName } from "../../base/platform.js";
import { parseUserJson } from "../../base/user-json.js";
import { validate } from "../../base/validate.js";
import { download } from "../store/network/download.js";
import type { ArchiveTreeSpec } from "../store/tree.js";
import { NODE_PACKAGE } from "./downloaded.js";

const OFFICIAL_BUILDS = "https://nodejs.org/dist";
/** A firewall that drops packets must not hold up the news that Node is too old. */
const LOOK_UP_SECONDS = 10;

const releaseIndex = z.array(
  z.object({ version: z.string(), lts: z.unknown().optional(), files: z.array(z.string()).optional() }),
);

/** The newest long-term release that fits, else the newest of any kind, with its published checksum. */
export async function officialNode(
  fits: (version: string) => boolean,
  platform: Platform,
  context: Context,
): Promise<ArchiveTreeSpec> {
  const mirror = (context.env.NODEJS_ORG_MIRROR?.trim() || OFFICIAL_BUILDS).replace(/\/+$/, "");
  const get = (path: string, what: string): Promise<Buffer> =>
    withDeadline(
      { seconds: LOOK_UP_SECONDS, who: `The server with ${what}`, code: "DOWNLOAD_FAILED" },
      context,
      (bounded) => download(`${mirror}/${path}`, { what }, bounded),
    );
  const { listedAs, suffix, extension, command } = buildNames(platform);
  const source = "list of Node releases";
  const [release] = validate(releaseIndex, parseUserJson(await get("index.json", `the ${source}`), source), source)
    .filter(
      ({ version, files }) => /^v\d+\.\d+\.\d+$/.test(version) && fits(version) && (files?.includes(listedAs) ?? true),
    )
    .sort((a, b) => Number(Boolean(b.lts)) - Number(Boolean(a.lts)) || rcompare(a.version, b.version));
  if (!release) throw unpublished(`No release that fits has a build for ${platformName(platform)}`);

  const folder = `node-${release.version}-${suffix}`;
  const file = `${folder}.${extension}`;
  const sums = await get(`${release.version}/SHASUMS256.txt`, `the checksums of Node ${release.version}`);
  const sha256 = [...sums.toString().matchAll(/^([0-9a-f]{64}) [ *](\S+)/gm)].find(([, , name]) => name === file)?.[1];
  if (!sha256) throw unpublished(`The published checksums leave out ${file}`);
  return {
    source: "archive",
    package: NODE_PACKAGE,
    version: release.version.slice(1),
    platform,
    url: `${mirror}/${release.version}/${file}`,
    sha256,
    command: `${folder}/${command}`,
  };
}

/** The index and the files spell a platform differently. */
function buildNames({ os, cpu, libc }: Platform): Record<"listedAs" | "suffix" | "extension" | "command", string> {
  const arch = { arm: "armv7l", ia32: "x86", ppc64: "ppc64le" }[cpu] ?? cpu;
  if (os === "win32")
    return { listedAs: `win-${arch}-zip`, suffix: `win-${arch}`, extension: "zip", command: "node.exe" };
  const suffix = `${os}-${arch}${libc === "musl" ? "-musl" : ""}`;
  return { listedAs: os === "darwin" ? `osx-${arch}-tar` : suffix, suffix, extension: "tar.gz", command: "bin/node" };
}

function unpublished(message: string): AgentError {
  return new AgentError({ code: "DOWNLOAD_FAILED", message, hint: "Check NODEJS_ORG_MIRROR" });
}
