import { realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { findNative } from "../../../../agents/discovery/find-native.js";
import type { Context } from "../../../../base/context.js";
import type { Question, Survey } from "../messages.js";
import { gatherFacts, searchPath } from "./facts.js";

export async function survey({ site, descriptor, nativePath }: Question, context: Context): Promise<Survey> {
  const path = searchPath(context);
  const facts = gatherFacts(site, [], context);
  if (!descriptor.native) return { site, facts, path };

  const found = await findNative(descriptor, { ...context, dirs: { ...context.dirs, homes: facts.homes } }, nativePath);
  // Its folder may be a link that lasts for one login only.
  const native = { ...found, path: join(realpathSync(dirname(found.path)), basename(found.path)) };
  const { launcher } = descriptor.native;
  const versionFile = launcher ? [join(dirname(realpathSync(native.path)), launcher.versionFile)] : [];
  return { site, facts: gatherFacts(site, [native.path, ...versionFile], context), path, native };
}
