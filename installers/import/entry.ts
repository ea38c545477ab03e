import * as z from "zod";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { exactVersion, webAddress } from "../../agents/schema/fields.js";
import { checkDescriptor } from "../../agents/user-descriptors.js";
import { AgentError } from "../../base/errors.js";
import type { Platform } from "../../base/platform.js";
import { validate } from "../../base/validate.js";
import { isSafeVariable } from "./variables.js";

const SYSTEMS = { linux: "linux", darwin: "darwin", windows: "win32" };
const PROCESSORS = { x86_64: "x64", aarch64: "arm64" };
/** The registry's name of each platform, and ours. */
const PLATFORMS = Object.entries(SYSTEMS).flatMap(([system, os]) =>
  Object.entries(PROCESSORS).map(([processor, cpu]) => [`${system}-${processor}`, `${os}-${cpu}`] as const),
);

const text = z.string().trim().max(4096);
const launch = {
  args: z.array(z.string().max(4096)).max(256).nullish(),
  env: z.record(z.string(), z.string().max(4096)).nullish(),
};
const fromPackage = z.object({ package: text, ...launch });
const fromArchive = z.object({ archive: text, cmd: text, sha256: text.nullish(), ...launch });
const link = webAddress.optional().catch(undefined);

/** Only what we use. The registry gains fields, platforms and kinds of distribution as it goes. */
const entrySchema = z.object({
  id: text,
  name: z.string().optional().catch(undefined),
  version: text,
  description: z.string().optional().catch(undefined),
  website: link,
  repository: link,
  distribution: z.object({
    npx: fromPackage.nullish(),
    uvx: fromPackage.nullish(),
    binary: z.object(Object.fromEntries(PLATFORMS.map(([name]) => [name, fromArchive.nullish()]))).nullish(),
  }),
});

type Entry = z.infer<typeof entrySchema>;
type Launch = Pick<z.infer<typeof fromPackage>, "args" | "env">;

export interface Converted {
  readonly descriptor: AgentDescriptor;
  readonly version: string;
  readonly distribution: "npx" | "binary" | "uvx";
  /** Variables of the entry that the descriptor does not have. */
  readonly dropped: readonly string[];
}

/** A valid descriptor for one entry of the ACP registry, or an `AgentError`. */
export function convertEntry(data: unknown, { os, cpu }: Platform): Converted {
  const entry = validate(entrySchema, data, "entry");
  const dropped = new Set<string>();
  const launchOf = ({ args, env }: Launch): { args?: string[]; env?: Record<string, string> } => {
    const kept = Object.entries(env ?? {}).filter(([name, value]) => isSafeVariable(name, value) || !dropped.add(name));
    return { args: args ?? undefined, env: kept.length > 0 ? Object.fromEntries(kept) : undefined };
  };
  const finish = (distribution: Converted["distribution"], version: string, source: object): Converted => ({
    descriptor: checkDescriptor({ ...identity(entry), ...source }),
    version,
    distribution,
    dropped: [...dropped].map((name) => oneLine(name, 64)),
  });

  const { npx, uvx, binary } = entry.distribution;
  if (npx) {
    const [, name = "", version = entry.version] = /^(@?[^@]*)(?:@(.*))?$/s.exec(npx.package) ?? [];
    if (!exactVersion.safeParse(version).success) throw unusable("`distribution.npx` names no exact version");
    return finish("npx", version, { adapter: { package: name, version, ...launchOf(npx) } });
  }
  const builds = PLATFORMS.flatMap(([theirs, ours]) => (binary?.[theirs] ? [[ours, binary[theirs]] as const] : []));
  if (uvx && !builds.some(([platform]) => platform === `${os}-${cpu}`)) {
    const [, name, version = entry.version] =
      /^([a-z0-9][\w.-]*(?:\[[\w,.-]+\])?)(?:(?:==|@)(.*))?$/is.exec(uvx.package) ?? [];
    if (!name || !/^\d[\w.+!-]*$/.test(version))
      throw unusable("`distribution.uvx` names no package at an exact version");
    const { args = [], env } = launchOf(uvx);
    const installHint = "Install uv from https://docs.astral.sh/uv/";
    const native = { command: "uvx", acp: [`${name}@${version}`, ...args], installHint };
    return finish("uvx", version, { native, env: env && { set: env } });
  }
  if (builds.length === 0) throw unusable("It has no `npx`, `binary` or `uvx` distribution that we know");
  const platforms = builds.map(([platform, build]) => {
    const command = build.cmd.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
    return [platform, { url: build.archive, sha256: build.sha256 ?? undefined, command, ...launchOf(build) }];
  });
  return finish("binary", entry.version, {
    archive: { version: entry.version, platforms: Object.fromEntries(platforms) },
  });
}

function identity({ id, name = "", description = "", website, repository }: Entry): object {
  const address = website ?? repository;
  return {
    id,
    name: oneLine(name, 64) || id,
    description: oneLine(description, 300) || undefined,
    website: address && new URL(address).href,
  };
}

/** A stranger's text is printed on the user's terminal, so it loses its control characters. */
export function oneLine(words: string, longest: number): string {
  return words
    .slice(0, 4096)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim()
    .slice(0, longest)
    .replace(/\p{Cs}/gu, "")
    .trim();
}

function unusable(message: string): AgentError {
  return new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct the entry, or write a descriptor by hand" });
}
