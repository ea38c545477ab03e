import { existsSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { findNative } from "../../../agents/discovery/find-native.js";
import { installHint, judgeCheck, type NativeCli, nativeMissing } from "../../../agents/discovery/native-check.js";
import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import { cached } from "../../../base/cached.js";
import type { Context } from "../../../base/context.js";
import { AgentError, hasCode } from "../../../base/errors.js";
import { fileFingerprint } from "../../../base/files.js";
import { shippedFile } from "../../../base/package-root.js";
import { hostPlatform, type Platform, platformName } from "../../../base/platform.js";
import { quote, quoteAll } from "../../../base/shell-quote.js";
import { shortHash } from "../../../base/short-hash.js";
import { realProgram } from "../confined/real-program.js";
import type { TargetRequest } from "../executor.js";
import type { Mount } from "../plan.js";
import { type Place, runInImage } from "./look-inside.js";

const BORROWED = "/kandev/native";
/** Generous, since an emulated or cold image is slow, and the answer is kept. */
const CHECK_SECONDS = 60;

export interface ContainerNative {
  readonly native: NativeCli;
  /** Present when it is the host's. */
  readonly mount?: Mount;
}

interface Answer {
  readonly native?: NativeCli;
  /** What the program said, if it is there and failed its check. */
  readonly said?: string;
}

/** The image's own CLI if it has one, else the host's if that runs there. An explicit path may be of either. */
export async function nativeFor(
  { descriptor, nativePath }: TargetRequest,
  place: Place,
  platform: Platform,
  context: Context,
): Promise<ContainerNative> {
  const missing = (problem: string, first?: string): AgentError =>
    nativeMissing(
      descriptor,
      `is not in the image ${place.image.name}, ${problem}`,
      howToAdd(descriptor, place, first),
    );

  if (!nativePath || !existsSync(resolve(context.cwd, nativePath))) {
    const { native } = await askImage(descriptor, nativePath ?? descriptor.native?.command ?? "", [], place, context);
    if (native) return { native };
  }
  const host = hostPlatform(context);
  // A check shows whether it runs with the other libc, as a static binary does.
  if (
    host.os !== platform.os ||
    host.cpu !== platform.cpu ||
    (host.libc !== platform.libc && !descriptor.native?.check)
  ) {
    throw missing(`and one for this machine (${platformName(host)}) would not run on ${platformName(platform)}`);
  }
  const found = await findNative(descriptor, context, nativePath).catch((error: AgentError) => {
    if (!hasCode(error, "NATIVE_CLI_MISSING") || error.details?.state !== "missing") throw error;
    throw missing("nor on this machine", installHint(descriptor));
  });
  const { file, needs } = realProgram(descriptor, found.path);
  const target = join(BORROWED, needs === file ? (descriptor.native?.command ?? "") : basename(needs));
  const mount: Mount = { source: needs, target, writable: false, role: "program" };
  const { native, said } = await askImage(descriptor, join(target, relative(needs, file)), [mount], place, context);
  if (!native) throw missing(`and this machine's ${file} does not run there: ${said ?? "it cannot be executed"}`);
  return { native, mount };
}

function askImage(
  descriptor: AgentDescriptor,
  command: string,
  mounts: Mount[],
  place: Place,
  context: Context,
): Promise<Answer> {
  const { check } = descriptor.native ?? {};
  const variables = Object.entries({ ...descriptor.env?.set, HOME: "/tmp" }).map((entry) => entry.join("="));
  const script = `
    path=$(find_program ${quote(command)})
    [ -x "$path" ] || report
    export ${quoteAll(variables)}
    output=$(${check ? `timeout -s KILL ${CHECK_SECONDS} "$path" ${quoteAll(check.args)}` : ":"} 2>&1 </dev/null)
    report "$path" $? "$output"`;
  const ask = async (): Promise<Answer> => {
    const [path, exitCode, output = ""] = await runInImage(place, script, mounts, context);
    if (!path) return {};
    if (exitCode === "137") {
      const message = `${path} did not answer its check in ${place.image.name} within ${CHECK_SECONDS} s`;
      throw new AgentError({ code: "NATIVE_CLI_TIMEOUT", message, hint: howToAdd(descriptor, place) });
    }
    const native = judgeCheck(descriptor, { path, exitCode: Number(exitCode), output });
    return native ? { native } : { said: output.trim().slice(0, 200) || `it ended with code ${exitCode}` };
  };
  const fingerprint = `${shortHash(script + JSON.stringify(check))} ${fileFingerprint(...mounts.map(({ source }) => source))}`;
  return cached(`native ${descriptor.id} ${command} in ${place.image.id}`, fingerprint, ask, context);
}

function howToAdd({ native }: AgentDescriptor, { engine, image }: Place, first?: string): string {
  const name = `kandev-${native?.command}`;
  const recipe = shippedFile("containers", `${native?.command}.Containerfile`);
  const build = [engine.command, "build", "-t", name, "--build-arg", `BASE=${image.name}`, "-f", recipe];
  const own = existsSync(recipe)
    ? `Run \`${quoteAll([...build, shippedFile("containers")])}\` and add \`--image ${name}\``
    : `Install \`${native?.command}\` on the PATH of an image, outside /root, and name that with \`--image\``;
  return first ? `${first}. Or: ${own}` : own;
}
