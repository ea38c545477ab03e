/// <reference path="./npm-modules.d.ts" />
import { realpathSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import Config from "@npmcli/config";
import npm from "@npmcli/config/lib/definitions/index.js";
import type { Context, Program } from "../../../base/context.js";
import { AgentError, messageOf } from "../../../base/errors.js";
import { ifPresent } from "../../../base/files.js";
import { withoutProjectSettings } from "./npm-environment.js";

/** npm waits five minutes, which to a person is a hang. */
const DEFAULT_TIMEOUT_MS = 20_000;

/** Only these are flattened, since npm's code for some others writes to `process.env`. */
const USED =
  /^([@/]|(registry|https-proxy|proxy|noproxy|ca|cafile|cert|key|strict-ssl|before|fetch-timeout)$|min-release-age)/;

/** npm's flat options. The keys of scopes (`@a:registry`) and credentials (`//host/:_authToken`) are among them. */
export interface NpmSettings {
  readonly [key: string]: unknown;
  readonly registry: string;
  readonly defaultRegistry: string;
  readonly httpsProxy?: string | null;
  readonly proxy?: string | false | null;
  readonly noProxy?: string;
  readonly ca?: string | string[] | null;
  readonly cert?: string | null;
  readonly key?: string | null;
  readonly strictSSL: boolean;
  /** From `before` or `min-release-age`. */
  readonly before?: Date | null;
  /** When `before` comes from `min-release-age`. */
  readonly minimumDays?: number;
  readonly minReleaseAgeExclude: readonly string[];
  /** How long a server may stay silent, in milliseconds. */
  readonly timeout: number;
  readonly retries: number;
}

/** The user's and the global npm configuration, and never a project's. */
export async function readNpmSettings(context: Context): Promise<NpmSettings> {
  const config = new Config({
    ...npm,
    flatten: (source, flat) =>
      npm.flatten?.(Object.fromEntries(Object.entries(source).filter(([key]) => USED.test(key))), flat),
    npmPath: npmFolder(context.node, context.os),
    // A copy, since loading writes to it.
    env: { ...withoutProjectSettings(context), HOME: context.userHome },
    argv: ["", "", "--global"],
    cwd: parse(context.userHome).root,
    execPath: context.node.path,
    platform: context.os,
  });
  try {
    await config.load();
    const { flat } = config;
    const { before } = flat;
    if (before && !Number.isFinite(before.getTime?.())) {
      throw new Error("`before` must be a date, and `min-release-age` a number of days");
    }
    const ageSource = config.list.find((source) =>
      ["before", "min-release-age"].some((key) => Object.hasOwn(source, key)),
    );
    return {
      ...(flat as NpmSettings),
      defaultRegistry: String(config.get("registry", "default")),
      minimumDays: ageSource && !Object.hasOwn(ageSource, "before") ? Number(config.get("min-release-age")) : undefined,
      timeout: config.isDefault("fetch-timeout") ? DEFAULT_TIMEOUT_MS : Number(flat.timeout) || 0,
      retries: Number(config.get("fetch-retries")) || 0,
    };
  } catch (cause) {
    const message = `Your npm configuration cannot be used: ${messageOf(cause)}`;
    throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct it with `npm config edit`", cause });
  }
}

/** With a final slash. */
export function registryFor(name: string, settings: NpmSettings): URL {
  const scoped = `${name.split("/")[0]}:registry`;
  const key = name.startsWith("@") && settings[scoped] ? scoped : "registry";
  const address = String(settings[key]).replace(/\/*$/, "/");
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address);
  const message = `The npm setting \`${key}\` is not an http or https address`;
  throw new AgentError({ code: "INVALID_CONFIG", message, hint: "Correct it with `npm config edit`" });
}

/** The npm that came with a Node. Distributions say there where the global configuration is. */
export function npmFolder(node: Program, os: string): string {
  const command = os === "win32" ? undefined : ifPresent(() => realpathSync(join(dirname(node.path), "npm")));
  return command ? dirname(dirname(command)) : join(dirname(node.path), "node_modules", "npm");
}
