import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, type ProgressEvent, readContext } from "../../../base/context.js";
import type { AgentError } from "../../../base/errors.js";
import type { Platform } from "../../../base/platform.js";
import { ensureTree } from "../../../runtime/store/ensure.js";
import type { NpmTreeSpec, Tree, TreeSpec } from "../../../runtime/store/tree.js";
import { test as base, put } from "../../support/fixture.js";
import type { Machine } from "../../support/machine.js";
import type { Publication } from "../../support/registry.js";

export { describe, expect, put } from "../../support/fixture.js";

export const LINUX: Platform = { os: "linux", cpu: "x64", libc: "glibc" };
export const MAC: Platform = { os: "darwin", cpu: "arm64" };

/** Starts as an ELF file does. */
export const binary = (text: string) => ({ content: `\x7fELF ${text}`, mode: 0o755 });

export function spec(changes: Partial<NpmTreeSpec> = {}): NpmTreeSpec {
  return { source: "npm", package: "tool", version: "1.0.0", platform: LINUX, programs: { main: {} }, ...changes };
}

export const read = (tree: Tree, path: string) => readFileSync(join(tree.path, path), "utf8");
export const versionIn = (tree: Tree, folder: string) =>
  JSON.parse(read(tree, `node_modules/${folder}/package.json`)).version;
export const run = (tree: Tree) =>
  execFileSync(process.execPath, [join(tree.path, tree.programs.main!.file)], { encoding: "utf8" }).trim();

export const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => Promise.reject(new Error("It did not fail")),
    (error) => error as AgentError,
  );

export type Store = ReturnType<typeof createStore>;

function createStore({ env, registry, workspace, home }: Machine) {
  const events: ProgressEvent[] = [];
  // The machine's own global npmrc must have no say.
  env.NPM_CONFIG_GLOBALCONFIG = join(home, "global-npmrc");
  const context = (changes: Partial<Context> = {}): Context => ({
    ...readContext({ env, cwd: workspace }),
    onProgress: (event) => events.push(event),
    ...changes,
  });
  const ensure = (wanted: TreeSpec = spec(), changes?: Partial<Context>) => ensureTree(wanted, context(changes));

  /** Publishes `tool`, whose bin prints its version. */
  const publishTool = (
    manifest: object = {},
    { version = "1.0.0", files, ...more }: Partial<Publication> = {},
    to = registry,
  ) =>
    to.publish({
      name: "tool",
      version,
      manifest: { bin: "cli.js", ...manifest },
      files: { "cli.js": { content: `console.log("${version}")`, mode: 0o644 }, ...files },
      ...more,
    });

  /** Publishes `tool-<os>-<cpu>[-<suffix>]`. */
  const publishVariant = (variant: string, manifest: object = {}, more: Partial<Publication> = {}) => {
    const [os, cpu] = variant.split("-");
    const files = { "bin/tool": binary(variant) };
    return registry.publish({
      name: `tool-${variant}`,
      version: "1.0.0",
      manifest: { os: [os], cpu: [cpu], ...manifest },
      files,
      ...more,
    });
  };

  return {
    ...{ env, events, context, ensure, publishTool, publishVariant },
    failure: (...args: Parameters<typeof ensure>) => failureOf(ensure(...args)),
    warnings: () => events.flatMap((event) => (event.type === "warning" ? [event.message] : [])),
    /** Writes the user's .npmrc, which then names the registry. */
    npmrc: (text: string) => {
      delete env.NPM_CONFIG_REGISTRY;
      put(join(home, ".npmrc"), `registry=${registry.url}\n${text}`);
    },
  };
}

export const variants = (...names: string[]) => ({
  optionalDependencies: Object.fromEntries(names.map((name) => [`tool-${name}`, "1.0.0"])),
});

export const test = base.extend<{ store: Store }>({ store: ({ machine }, use) => use(createStore(machine)) });
