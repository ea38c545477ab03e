import { execFileSync } from "node:child_process";

/** Tests run the bundles that users get. */
export function setup() {
  execFileSync("node_modules/.bin/rolldown", ["-c"], { stdio: ["ignore", "ignore", "inherit"] });
}
