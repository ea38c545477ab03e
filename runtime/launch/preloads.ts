/** Once a file of this name lies beside the priming preload, the processes that loaded it save their code. */
export const SAVE_SIGN = "save";

/** Fewer imports resolve sooner than a table of them loads. */
const MANY_IMPORTS = 100;
/** After its start the adapter has Node's loader to itself. */
const START_MS = 3000;

/** An adapter and its helper each have a table. */
const importsFile = 'join(__dirname, basename(process.argv[1] ?? "") + ".imports.json")';

/** The preload of a launch. A tree never changes, so its imports lead where they led when it was primed. */
export const launchPreload = `
const { existsSync, readFileSync } = require("node:fs");
const { enableCompileCache, registerHooks } = require("node:module");
const { basename, join } = require("node:path");

enableCompileCache(__dirname);
const file = ${importsFile};
if (existsSync(file)) {
  const known = new Map(JSON.parse(readFileSync(file, "utf8")).map(([parent, imports]) => [parent, new Map(imports)]));
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      const found = known.get(context.parentURL)?.get(specifier);
      return found && [...context.conditions].includes("import") ? { ...found, shortCircuit: true } : next(specifier, context);
    },
  });
  setTimeout(() => hooks.deregister(), ${START_MS}).unref();
}
`;

/**
 * The preload of a priming run. Node's compile cache saves a module straight after compiling it, when V8 has compiled
 * none of its functions, so every launch would compile those again. This leaves the cache off until the adapter has
 * started, then compiles each module once more without running it. V8 answers with what it has compiled meanwhile,
 * and Node saves that.
 */
export const primingPreload = `
const fs = require("node:fs");
const Module = require("node:module");
const { basename, join } = require("node:path");
const { enableCompileCache } = Module;
const importsFile = ${importsFile};
const resolved = new Map();
const modules = new Map();
const scripts = new Map();
let saved = false;

// Only the first call counts, and some programs make one themselves.
Module.enableCompileCache = () => ({ status: Module.constants.compileCacheStatus.DISABLED });

Module.registerHooks({
  resolve(specifier, context, next) {
    const found = next(specifier, context);
    const { parentURL, conditions } = context;
    if (parentURL && found.url.startsWith("file:") && [...conditions].includes("import")) {
      if (!resolved.has(parentURL)) resolved.set(parentURL, new Map());
      resolved.get(parentURL).set(specifier, { url: found.url, format: found.format });
    }
    return found;
  },
  load(url, context, next) {
    if (context.importAttributes?.type === "again") return { ...modules.get(url), shortCircuit: true };
    const loaded = next(url, context);
    if (loaded.format === "module") modules.set(url, loaded);
    return loaded;
  },
});

const compile = Module.prototype._compile;
Module.prototype._compile = function (source, file, ...rest) {
  scripts.set(file, [source, file, ...rest]);
  return compile.call(this, source, file, ...rest);
};

function expectFailure(action) {
  try {
    action();
  } catch {}
}

function save() {
  if (saved) return;
  saved = true;
  const table = [...resolved].map(([parent, imports]) => [parent, [...imports]]);
  if (table.flatMap(([, imports]) => imports).length >= ${MANY_IMPORTS}) {
    fs.writeFileSync(importsFile + process.pid, JSON.stringify(table));
    fs.renameSync(importsFile + process.pid, importsFile);
  }
  enableCompileCache(__dirname);
  // A new import attribute gets past the module map, and a missing export stops the import before anything runs.
  const imports = [...modules.keys()].map(
    (url, index) => \`import { "no such export" as _\${index} } from \${JSON.stringify(url)} with { type: "again" };\`,
  );
  const again = join(__dirname, \`again-\${process.pid}.mjs\`);
  fs.writeFileSync(again, imports.join("\\n"));
  expectFailure(() => require(again));
  fs.rmSync(again);
  // Node reads \`exports\` between compiling a script and running it.
  const stop = { get exports() { throw new Error("Compiled"); } };
  for (const script of scripts.values()) expectFailure(() => compile.apply(stop, script));
  Module.flushCompileCache();
}

if (require("node:worker_threads").isMainThread) {
  process.on("exit", save);
  // An adapter may kill its helper, which then has no "exit" event.
  setInterval(() => fs.existsSync(join(__dirname, "${SAVE_SIGN}")) && save(), 10).unref();
}
`;
