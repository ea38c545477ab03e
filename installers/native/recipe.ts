import { installHint } from "../../agents/discovery/native-check.js";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { CallOptions, Context } from "../../base/context.js";
import { AgentError } from "../../base/errors.js";
import { webAddress } from "../../runtime/store/network/download.js";

export interface NativeScriptOptions extends CallOptions {
  /** A mirror of the vendor's install script. */
  readonly scriptUrl?: string;
  /** A folder on PATH to install into, in place of the one that we would choose. */
  readonly directory?: string;
}

type Native = NonNullable<AgentDescriptor["native"]>;
export type Recipe = NonNullable<Native["install"]> & Pick<Native, "command" | "check">;

/** The descriptor's recipe, or why there is none to follow. */
export function recipeOf(descriptor: AgentDescriptor, options: NativeScriptOptions, { os }: Context): Recipe {
  const { id, name, native } = descriptor;
  const unsupported = (message: string, hint: string): AgentError =>
    new AgentError({ code: "UNSUPPORTED", message, hint });
  if (!native) throw unsupported(`${name} needs no program of its vendor's`, `Run \`kandev agent install ${id}\``);
  const { command, check, install } = native;
  if (!install) throw unsupported(`${name} has no install script that we can run`, installHint(descriptor));
  if (os === "win32") {
    const byHand = installHint({ ...descriptor, native: { ...native, install: undefined } });
    throw unsupported(`The install script of ${name} is for Linux and macOS`, byHand);
  }
  if (options.directory !== undefined && !install.directoryVariable) {
    const message = `The install script of ${name} cannot be told where to install`;
    throw new AgentError({ code: "USAGE", message, hint: "Leave out `--directory`" });
  }
  const url = webAddress(options.scriptUrl?.trim() ?? install.url, `the install script of ${name}`).href;
  return { ...install, command, check, url };
}

export function installFailed(message: string, hint: string, details?: Record<string, unknown>): AgentError {
  return new AgentError({ code: "NATIVE_INSTALL_FAILED", message, hint, details });
}
