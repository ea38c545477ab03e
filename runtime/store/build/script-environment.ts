import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Context, Program } from "../../../base/context.js";
import { npmFolder } from "../network/npm-settings.js";

/** A script may download a prebuilt module, and must get past the same proxy as we do. */
const PASSED =
  /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|NODEJS_ORG_MIRROR|SYSTEMROOT|COMSPEC|PATHEXT)$/i;

/** All that an install script sees: a scratch home, a Node with its node-gyp, and no token or key of the user's. */
export function scriptEnvironment(
  home: string,
  bins: readonly string[],
  node: Program,
  { env, os }: Context,
): NodeJS.ProcessEnv {
  const npmModules = join(npmFolder(node, os), "node_modules");
  const gyp = join(npmModules, "node-gyp", "bin", "node-gyp.js");
  const gypBin = existsSync(gyp) ? [join(npmModules, "@npmcli", "run-script", "lib", "node-gyp-bin")] : [];
  const prefix = dirname(dirname(node.path));
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => PASSED.test(name))),
    ...Object.fromEntries(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"].map((name) => [name, home])),
    PATH: [dirname(node.path), ...bins, ...gypBin, env.PATH ?? "/usr/bin:/bin"].join(delimiter),
    // Scripts tell package managers apart by it, and our trees are laid out as npm's.
    npm_config_user_agent: `npm/11 node/v${node.version} kandev-agent-registry`,
    npm_config_node_gyp: gyp,
    npm_config_jobs: "max",
    // With the headers at hand, node-gyp downloads none.
    npm_config_nodedir: existsSync(join(prefix, "include", "node", "node.h")) ? prefix : undefined,
  };
}
