import type { AgentDescriptor } from "../agents/schema/descriptor.js";
import { shippedVersion } from "../agents/shipped-versions.js";
import type { Context } from "../base/context.js";
import { AgentError } from "../base/errors.js";
import type { Platform } from "../base/platform.js";
import type { TreeSpec } from "./store/tree.js";
import { effectiveVersion, holding } from "./versions/effective.js";

/** The tree for the version that was asked for, else for the effective one. A native agent has none. */
export async function chooseTreeSpec(
  descriptor: AgentDescriptor,
  requested: string | undefined,
  platform: Platform,
  context: Context,
): Promise<TreeSpec | undefined> {
  if (requested !== undefined && descriptor.native?.acp) {
    const message = `${descriptor.name} runs your own \`${descriptor.native.command}\`, so no version can be chosen`;
    throw new AgentError({ code: "UNSUPPORTED", message, hint: "Drop the version, or use `--native-path <file>`" });
  }
  if (requested !== undefined) {
    const { requestedVersion } = await import("./versions/requested.js");
    return treeSpec(descriptor, await requestedVersion(descriptor, requested, context), platform);
  }
  const effective = effectiveVersion(descriptor, context);
  return effective && treeSpec(holding(descriptor, effective), effective.version, platform);
}

export function treeSpec(descriptor: AgentDescriptor, version: string, platform: Platform): TreeSpec {
  const { id, adapter, programs = {} } = descriptor;
  if (!adapter) {
    const { url, sha256, command } = archiveFor(descriptor, platform);
    return { source: "archive", package: id, version, platform, url, sha256, command };
  }
  const others = Object.entries(programs).map(([name, { env: _env, ...program }]) => [name, program]);
  return {
    source: "npm",
    package: adapter.package,
    version,
    companions:
      adapter.companions &&
      Object.fromEntries(adapter.companions.map((entry) => [entry.package, shippedVersion(entry) ?? ""])),
    platform,
    programs: { ...Object.fromEntries(others), main: { package: adapter.package, bin: adapter.bin } },
    scripts: adapter.scripts,
    baselineSuffix: adapter.baselineSuffix,
  };
}

type Archives = NonNullable<AgentDescriptor["archive"]>["platforms"];

export function archiveFor({ name, archive }: AgentDescriptor, { os, cpu }: Platform): Archives[string] {
  const file = archive?.platforms[`${os}-${cpu}`];
  if (file) return file;
  throw new AgentError({
    code: "PLATFORM_PACKAGE_MISSING",
    message: `${name} has no download for ${os}-${cpu}`,
    hint: `Run it on one of: ${Object.keys(archive?.platforms ?? {}).join(", ")}`,
  });
}
