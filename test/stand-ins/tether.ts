// A stand-in for pi-muse-tether, written from its published behaviour. The real package was not run.
import { shippedVersion } from "../../agents/shipped-versions.js";
import type { Publication } from "../support/registry.js";

/** Its live model is named after all that the real one needs, so a probe shows what reached it. */
const extension = `import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";

function liveModel(): string {
  const muse = process.env.PI_MUSE_TETHER_BINARY ?? homedir() + "/.local/bin/muse";
  const [, , version] = execFileSync(muse, ["--version"], { encoding: "utf8" }).split(" ");
  const login = JSON.parse(readFileSync(homedir() + "/.config/muse/auth.json", "utf8")).providers.meta;
  return ["muse", version, login.mechanism, "node" + process.versions.node.split(".")[0]].join("-");
}

export default function (pi: any) {
  const id = process.env.PI_MUSE_TETHER_LIVE === "1" ? liveModel() : "echo";
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  pi.registerProvider("pi-muse-tether", {
    baseUrl: "http://127.0.0.1:9",
    apiKey: "unused",
    api: "openai-completions",
    models: [{ id, name: id, reasoning: false, input: ["text"], cost, contextWindow: 8000, maxTokens: 1000 }],
  });
}
`;

export const tetherPackage: Publication = {
  name: "pi-muse-tether",
  version: shippedVersion({ package: "pi-muse-tether" })!,
  manifest: {
    type: "module",
    engines: { node: ">=24" },
    peerDependencies: { "@earendil-works/pi-coding-agent": "*" },
    pi: { extensions: ["index.ts"] },
  },
  files: { "index.ts": extension },
};
