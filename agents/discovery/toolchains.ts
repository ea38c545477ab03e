import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../base/context.js";

/** Shims look for their installs below HOME unless one of these is set. The value is the default, in the real home. */
const TOOLCHAIN_ROOTS: Readonly<Record<string, string | null>> = {
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
  NVM_DIR: ".nvm",
  FNM_DIR: ".local/share/fnm",
  VOLTA_HOME: ".volta",
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  RUSTUP_HOME: ".rustup",
  SDKMAN_DIR: ".sdkman",
  ASDF_DIR: null,
  CONDA_PREFIX: null,
  DOTNET_ROOT: null,
  GOROOT: null,
  JAVA_HOME: null,
  VIRTUAL_ENV: null,
};

const POSIX_SYSTEM = ["PATH", "SHELL", "USER", "LOGNAME"];
const WINDOWS_SYSTEM = [
  "PATH",
  "PATHEXT",
  "SYSTEMROOT",
  "SYSTEMDRIVE",
  "WINDIR",
  "COMSPEC",
  "USERNAME",
  "PROGRAMFILES",
  "PROGRAMDATA",
];

export function toolchainRoots({ env, userHome }: Context): Record<string, string> {
  const roots: Record<string, string> = {};
  for (const [name, usual] of Object.entries(TOOLCHAIN_ROOTS)) {
    const root = env[name] || (usual && existsSync(join(userHome, usual)) && join(userHome, usual));
    if (root) roots[name] = root;
  }
  return roots;
}

/** What any program of this machine needs in order to start. */
export function systemVariables({ env, os }: Context): Record<string, string> {
  const names = os === "win32" ? WINDOWS_SYSTEM : POSIX_SYSTEM;
  return Object.fromEntries(names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])));
}
