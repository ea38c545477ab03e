import { join } from "node:path";
import { writeAtomically } from "../../../base/files.js";
import type { LaunchPlan, Mount } from "../plan.js";
import { layout } from "./layout.js";

export interface Account {
  readonly uid: number;
  readonly gid: number;
}

/**
 * An /etc/passwd in which the agent's uid has the isolated home. Without the entry `os.userInfo()` throws and ssh
 * refuses to start; with the system's own they would look for a home that is not there.
 */
export function writePasswd(plan: LaunchPlan, { uid, gid }: Account, others: readonly string[]): Mount {
  const name = uid === 0 ? "root" : "agent";
  const kept = others.filter((line) => line.split(":")[0] !== name && line.split(":")[2] !== String(uid));
  const source = join(plan.home.temp, ".passwd");
  writeAtomically(source, [...kept, `${name}:x:${uid}:${gid}::${layout.home}:/bin/sh`, ""].join("\n"));
  return { source, target: "/etc/passwd", writable: false, role: "extra" };
}
