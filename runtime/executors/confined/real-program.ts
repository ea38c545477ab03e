import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AgentDescriptor } from "../../../agents/schema/descriptor.js";
import { ifPresent } from "../../../base/files.js";

export interface RealProgram {
  readonly file: string;
  /** The file, or the folder around it that it cannot run without. */
  readonly needs: string;
}

/** What must be mounted for a native CLI of the host's to run elsewhere: past links, and past a launcher script. */
export function realProgram({ native }: AgentDescriptor, path: string): RealProgram {
  const file = realpathSync(path);
  const folder = dirname(file);
  if (native?.launcher) {
    const build = ifPresent(() => readFileSync(join(folder, native.launcher?.versionFile ?? ""), "utf8").trim());
    const binary = join(folder, basename(`${native.launcher.binaryPrefix}${build}`));
    if (build && existsSync(binary)) return { file: binary, needs: binary };
  }
  const packages = /^.*?\/node_modules(?=\/)/.exec(file)?.[0];
  return { file, needs: packages ?? (native?.siblings ? folder : file) };
}
