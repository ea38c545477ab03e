import type { FakeSettings } from "./fake-agent/settings.js";
import { programText, put } from "./program.js";
import type { Publication } from "./registry.js";

export { type ChildKind, DEATH_MARKER, type FakeSettings, MADE_UP_TOKEN, NOISE } from "./fake-agent/settings.js";

/** The whole fake agent as one executable file. The variable FAKE_AGENT, as JSON, overrides `settings` at run time. */
export const fakeAgentText = (settings: FakeSettings = {}) =>
  programText(new URL("fake-agent/main.ts", import.meta.url), settings);

/** Writes it as a native CLI. */
export const writeFakeAgent = async (path: string, settings?: FakeSettings) => put(path, await fakeAgentText(settings));

export interface FakePackage extends Partial<Publication> {
  bin?: string;
  settings?: FakeSettings;
}

/** For `registry.publish`. The program is `agent.cjs`, and `lazy.cjs` beside it exports the package's version. */
export async function fakeAgentPackage(options: FakePackage = {}): Promise<Publication> {
  const { name = "fake-acp", version = "1.0.0", bin = name.split("/").at(-1)!, settings, ...rest } = options;
  return {
    ...rest,
    name,
    version,
    manifest: { bin: { [bin]: "agent.cjs" }, ...rest.manifest },
    files: {
      "agent.cjs": await fakeAgentText({ name, version, ...settings }),
      "lazy.cjs": `module.exports = ${JSON.stringify(version)};\n`,
      ...rest.files,
    },
  };
}
