import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, warn } from "../../base/context.js";
import { ifPresent, randomId, writeAtomically } from "../../base/files.js";

export const SHELL_PROFILES: readonly string[] = [
  ...[".profile", ".bash_profile", ".bash_login", ".bashrc"],
  ...[".zshenv", ".zprofile", ".zshrc", ".config/fish/config.fish"],
];

/** For a script that needs the real home. The function that it returns undoes edits of the shell's start-up files. */
export function guardProfiles(context: Context): () => void {
  const read = (name: string): Buffer | undefined => ifPresent(() => readFileSync(join(context.userHome, name)));
  const before = SHELL_PROFILES.map((name) => [name, read(name)] as const);
  return () => {
    for (const [name, was] of before) {
      const now = read(name);
      if (was && now ? was.equals(now) : was === now) continue;
      const path = join(context.userHome, name);
      // The edit could also be the user's own, made meanwhile.
      const aside = join(context.dirs.data, "edited-profiles", randomId(), name);
      if (now) writeAtomically(aside, now, { mode: 0o600 });
      if (was) writeFileSync(path, was);
      else rmSync(path);
      warn(
        context,
        `${path} changed while the installer ran, and was put back${now ? `; the edit is in ${aside}` : ""}`,
      );
    }
  };
}
