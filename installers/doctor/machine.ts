import { existsSync } from "node:fs";
import { dirname } from "node:path";
import satisfies from "semver/functions/satisfies.js";
import type { Context } from "../../base/context.js";
import { quote } from "../../base/shell-quote.js";
import manifest from "../../package.json" with { type: "json" };
import { readHomeRecord } from "../../runtime/home/record.js";
import { listHomes } from "../../runtime/homes.js";
import { isWritableFolder } from "../native/directory.js";
import { attempt, counted, type Finding, ok, problem } from "./finding.js";

export function checkNode({ node }: Context): Finding[] {
  const range = manifest.engines.node;
  if (satisfies(node.version, range)) return [ok({ area: "node" }, `${node.version} at ${node.path}`)];
  const message = `This is Node ${node.version}, and kandev-agent-registry needs ${range}`;
  return [problem({ area: "node" }, "error", { code: "NODE_TOO_OLD", message, hint: "Run `nvm install 24`" })];
}

export async function checkFolders(context: Context): Promise<Finding[]> {
  const topic = { area: "folders" } as const;
  const blocked = [...new Set(Object.values(context.dirs).map(nearestPresent))].filter(
    (path) => !isWritableFolder(path),
  );
  if (blocked.length > 0) {
    return blocked.map((path) => {
      const hint = `Look at \`ls -ld ${quote(path)}\` and make it a folder of yours, or set KANDEV_AGENT_DIR to one that is`;
      // An administrator may hand out a read-only configuration.
      const level = path === context.dirs.config ? "warning" : "error";
      return problem(topic, level, { code: "NOT_WRITABLE", message: `${path} is not a writable folder`, hint });
    });
  }
  const homes = listHomes(context);
  const checks = homes.map(({ path }) =>
    attempt(topic, () => {
      readHomeRecord(path);
      return [];
    }),
  );
  const damaged = (await Promise.all(checks)).flat();
  return damaged.length > 0
    ? damaged
    : [ok(topic, `Writable. ${counted(homes.length, "home")} in ${context.dirs.homes}`)];
}

function nearestPresent(path: string): string {
  return existsSync(path) || path === dirname(path) ? path : nearestPresent(dirname(path));
}
