import { stripVTControlCharacters } from "node:util";
import lessThan from "semver/functions/lt.js";
import { cached } from "../../base/cached.js";
import { type Context, warn } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import type { AgentDescriptor } from "../schema/descriptor.js";

export interface NativeCli {
  readonly path: string;
  /** `null` for a program without a check, or whose output has no version. */
  readonly version: string | null;
}

export interface CheckOutcome {
  readonly path: string;
  readonly exitCode: number;
  readonly output: string;
}

/** The CLI that answered the descriptor's check, or `undefined` if it is some other program. */
export function judgeCheck(
  { native }: AgentDescriptor,
  { path, exitCode, output }: CheckOutcome,
): NativeCli | undefined {
  const { startsWith = "", includes = "" } = native?.check ?? {};
  const lines = stripVTControlCharacters(output)
    .split("\n")
    .map((line) => line.trim());
  const start = lines.findIndex((line) => line.startsWith(startsWith));
  if (exitCode !== 0 || start < 0 || !output.toLowerCase().includes(includes.toLowerCase())) return undefined;
  const parts = /(?<![\d.])(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?!\d)/.exec(lines.slice(start).join("\n"));
  return { path, version: parts ? parts.slice(1).map(Number).join(".") : null };
}

/** `problem` goes on from "which", such as "is not in the image". */
export function nativeMissing(
  descriptor: AgentDescriptor,
  problem: string,
  hint = installHint(descriptor),
  state = "missing",
): AgentError {
  const message = `${descriptor.name} needs \`${descriptor.native?.command}\`, which ${problem}`;
  return new AgentError({ code: "NATIVE_CLI_MISSING", message, hint, details: { state } });
}

export function installHint({ id, native, website }: AgentDescriptor): string {
  if (native?.install) return `Run \`kandev agent install ${id} --native\``;
  return native?.installHint ?? `Install \`${native?.command}\`${website ? ` from ${website}` : ""}`;
}

/** Refuses a version below the minimum. Above the tested ceiling it warns once, or refuses when `strict`. */
export async function applyVersionPolicy(
  descriptor: AgentDescriptor,
  { path, version }: NativeCli,
  strict: boolean,
  context: Context,
): Promise<void> {
  const { command, minimum, tested } = descriptor.native ?? {};
  if (minimum && (!version || lessThan(version, minimum))) {
    throw new AgentError({
      code: "NATIVE_CLI_TOO_OLD",
      message: `${descriptor.name} needs \`${command}\` ${minimum} or newer, and ${path} ${version ? `is ${version}` : "reports no version that can be read"}`,
      hint: `Update it; we never do that unasked. ${installHint(descriptor)}`,
      details: { state: "too_old", path, version },
    });
  }
  if (!tested || !version || !lessThan(tested, version)) return;
  const message = `\`${command}\` ${version} is newer than ${tested}, the newest that ${descriptor.name} was tested with`;
  if (strict) {
    const hint = `Use \`${command}\` ${tested}, or turn strict mode off`;
    throw new AgentError({ code: "NATIVE_CLI_UNTESTED", message, hint, details: { state: "untested", path, version } });
  }
  const warnOnce = async (): Promise<boolean> => {
    warn(context, message);
    return true;
  };
  if (context.onProgress) await cached(`warned ${descriptor.id} ${command}`, version, warnOnce, context);
}
