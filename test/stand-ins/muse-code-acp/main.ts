import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { connect, RpcError } from "../../support/fake-agent/rpc.js";
import { adapterMethods } from "./acp.js";

declare const BUILT_IN: { version: string };

function findMuse() {
  const { MUSE_CODE_EXECUTABLE: named, PATH = "" } = process.env;
  const found = (named ? [named] : PATH.split(delimiter).map((folder) => join(folder, "muse"))).find(existsSync);
  if (found) return found;
  console.error(named ? `MUSE_CODE_EXECUTABLE points to ${named}, which is missing` : "Could not find the `muse` CLI");
  return process.exit(1);
}

const args = process.argv.slice(2);
if (args.includes("--cli")) {
  process.exitCode = spawnSync(findMuse(), args.slice(args.indexOf("--cli") + 1), { stdio: "inherit" }).status ?? 1;
} else if (args.includes("--version") || args.includes("-v")) {
  console.log(BUILT_IN.version);
} else {
  const muse = findMuse();
  const write = (line: string) => process.stdout.write(line);
  const client = connect(process.stdin, write, (method, params) => {
    if (!Object.hasOwn(methods, method)) throw new RpcError(-32601, `Method not found: ${method}`);
    return methods[method]!(params);
  });
  const methods = adapterMethods(muse, BUILT_IN.version, client);
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => process.exit(0));
}
