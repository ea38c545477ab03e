import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import { removeTree } from "../../base/remove.js";
import { type FakePackage, type FakeSettings, fakeAgentPackage, writeFakeAgent } from "./fake-agent.js";
import { createKandev, type Running } from "./kandev.js";
import { put } from "./program.js";
import { startRegistry } from "./registry.js";

/** The built library, as users import it. */
export const importLibrary = (): Promise<typeof import("../../index.js")> =>
  import(/* @vite-ignore */ new URL("../../dist/lib/index.js", import.meta.url).href);

export interface FakeAgentOptions {
  /** `fake` by default. Its package is `<id>-acp`, its native command `<id>-cli`. */
  id?: string;
  settings?: FakeSettings;
  /** Merged over the smallest descriptor; `adapter` and `native` are merged one level deeper. */
  descriptor?: Partial<Omit<AgentDescriptor, "adapter" | "native">> & {
    adapter?: Partial<AgentDescriptor["adapter"]>;
    native?: Partial<AgentDescriptor["native"]>;
  };
  package?: FakePackage;
}

export type Machine = Awaited<ReturnType<typeof createMachine>>;

/** A user's machine in a scratch folder: nothing of the real environment reaches what runs on it. */
export async function createMachine({ prefix = "kar-" } = {}) {
  // macOS's own temp folder is too deep for agents' sockets.
  const root = realpathSync(mkdtempSync(join(process.platform === "darwin" ? "/tmp" : tmpdir(), prefix)));
  const [home, workspace, bin, temp] = ["user", "work", "bin", "tmp"].map((name) => {
    mkdirSync(join(root, name));
    return join(root, name);
  }) as [string, string, string, string];
  const dir = join(root, "state");
  const journalFile = join(root, "journal.jsonl");
  const registry = await startRegistry();
  const env: Record<string, string | undefined> = {
    HOME: home,
    PATH: [bin, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    TMPDIR: temp,
    LANG: "C.UTF-8",
    KANDEV_AGENT_DIR: dir,
    NODEJS_ORG_MIRROR: `${registry.url}node-mirror`,
    NPM_CONFIG_FETCH_RETRIES: "0",
    ...registry.env,
  };
  const started: Running[] = [];
  const addDescriptor = (descriptor: { id: string } & Record<string, unknown>) =>
    put(join(dir, "config/agents", `${descriptor.id}.json`), descriptor);

  return {
    ...{ root, home, workspace, bin, temp, dir, env, registry, addDescriptor, journalFile },
    kandev: createKandev({ env, cwd: workspace }, started),
    open: async () => (await importLibrary()).openRegistry({ env, cwd: workspace }),

    /** Publishes the fake agent and describes it. The first launch installs it. */
    async addAgent({ id = "fake", settings, descriptor, package: more }: FakeAgentOptions = {}) {
      const built = { journal: journalFile, ...settings };
      const publication = await fakeAgentPackage({ name: `${id}-acp`, settings: built, ...more });
      registry.publish(publication);
      const adapter = { package: publication.name, version: publication.version, ...descriptor?.adapter };
      addDescriptor({ id, name: id, ...descriptor, adapter });
      return publication;
    },

    /** Puts the fake agent on PATH and describes it. With nothing to install, this is much the cheaper. */
    async addNativeAgent({ id = "fake", settings, descriptor }: FakeAgentOptions = {}) {
      const native = { command: `${id}-cli`, acp: ["acp"], ...descriptor?.native };
      addDescriptor({ id, name: id, ...descriptor, native });
      return writeFakeAgent(join(bin, native.command), { name: native.command, journal: journalFile, ...settings });
    },

    /** What the fake agents have done: `version`, `start`, `child`, `eof`, `SIGTERM` or an ACP method. */
    journal: (): { event: string; pid: number; args?: string[] }[] =>
      (existsSync(journalFile) ? readFileSync(journalFile, "utf8").split("\n").slice(0, -1) : []).map((line) =>
        JSON.parse(line),
      ),

    async [Symbol.asyncDispose]() {
      await Promise.all(started.map(end));
      await registry.stop();
      removeTree(root);
    },
  };
}

async function end({ child }: Running) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  const exited = new Promise((done) => child.on("exit", done));
  child.kill("SIGTERM");
  await Promise.race([exited, sleep(20_000, undefined, { ref: false })]);
  child.kill("SIGKILL");
}
