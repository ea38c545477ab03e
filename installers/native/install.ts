import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { findNative } from "../../agents/discovery/find-native.js";
import { applyVersionPolicy, type NativeCli } from "../../agents/discovery/native-check.js";
import type { AgentReference } from "../../agents/lookup.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { announce, type Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { requestLaunch } from "../../runtime/launch.js";
import { download } from "../../runtime/store/network/download.js";
import { shown } from "../../runtime/store/network/failures.js";
import { checkDirectory, chooseDirectory } from "./directory.js";
import { installFailed, type NativeScriptOptions, type Recipe, recipeOf } from "./recipe.js";
import { runScript } from "./run-script.js";

export interface NativeInstallOptions extends NativeScriptOptions {
  /** Download and run nothing. */
  readonly dryRun?: boolean;
}

export interface NativeInstall {
  readonly id: string;
  readonly command: string;
  readonly url: string;
  readonly interpreter: string;
  /** What the script gets beyond locale, PATH, proxy and CA settings. */
  readonly env: Readonly<Record<string, string>>;
  /** `null` where the script alone knows. */
  readonly directory: string | null;
  /** The program that discovery found afterwards; `null` in a dry run. */
  readonly path: string | null;
  readonly version: string | null;
  readonly dryRun: boolean;
}

/** Runs the vendor's installer, which also updates a copy that is there. */
export async function installNative(
  agent: AgentReference,
  given: NativeInstallOptions,
  caller: Context,
): Promise<NativeInstall> {
  const { request, context } = await requestLaunch(agent, given, caller);
  const { descriptor, options } = request;
  const recipe = recipeOf(descriptor, given, context);
  const { command, interpreter, directoryVariable } = recipe;
  if (options.version !== undefined) {
    const message = `The install script of ${descriptor.name} cannot be asked for a version`;
    throw new AgentError({ code: "USAGE", message, hint: `Run \`kandev agent install ${descriptor.id} --native\`` });
  }
  const directory = await directoryFor(descriptor, recipe, given.directory, context);
  const env = { ...recipe.env, ...(directoryVariable && directory && { [directoryVariable]: directory }) };
  const plan = { id: descriptor.id, command, url: shown(new URL(recipe.url)), interpreter, env, directory };
  if (given.dryRun) return { ...plan, path: null, version: null, dryRun: true };

  const script = await download(recipe.url, { what: `the install script of ${descriptor.name}` }, context);
  if (/^\s*(<|$)/.test(script.toString("utf8", 0, 512))) {
    throw installFailed(
      `${plan.url} gave a web page or nothing, in place of a script`,
      "Check the address and your proxy",
    );
  }
  announce(context, `Running ${plan.url}`);
  // Scripts edit profiles when their folder is not on PATH.
  const path = [context.env.PATH, directory].filter(Boolean).join(":");
  await runScript(recipe, script, { ...env, PATH: path }, context);
  const found = await confirm(descriptor, directory && join(directory, command), options.nativePath, context);
  await applyVersionPolicy(descriptor, found, false, context);
  return { ...plan, ...found, dryRun: false };
}

async function directoryFor(
  descriptor: AgentDescriptor,
  { command, directory, directoryVariable }: Recipe,
  asked: string | undefined,
  context: Context,
): Promise<string | null> {
  if (!directoryVariable) return directory ? join(context.userHome, directory) : null;
  if (asked !== undefined) return checkDirectory(asked, context);
  const present = await findNative(descriptor, context).catch(() => undefined);
  return chooseDirectory(command, present?.path, context);
}

/** A script's exit code says little: the next launch must find the very program that it installed. */
async function confirm(
  descriptor: AgentDescriptor,
  expected: string | null,
  nativePath: string | undefined,
  context: Context,
): Promise<NativeCli> {
  const hint = "Look at the script's output; its vendor may have changed it";
  if (expected && !existsSync(expected)) throw installFailed(`The install script left nothing at ${expected}`, hint);
  const found = await findNative(descriptor, context, nativePath).catch((error) => {
    throw error instanceof AgentError ? installFailed(`After the install script: ${error.message}`, hint) : error;
  });
  if (!expected || realpathSync(found.path) === realpathSync(expected)) return found;
  const choosers = ["PATH", descriptor.native?.env, nativePath && "`nativePath` in the config file"].filter(Boolean);
  throw installFailed(
    `The script installed ${expected}, but a launch would use ${found.path}`,
    `Remove that one, or correct ${choosers.join(" or ")}`,
  );
}
