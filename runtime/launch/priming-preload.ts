/** Once a file of this name lies beside the priming preload, the processes that loaded it save their code. */
export const SAVE_SIGN = "save";

/**
 * The preload of a priming run. Node's compile cache saves a module straight after compiling it, when V8 has compiled
 * none of its functions, so every launch would compile those again. This leaves the cache off until the adapter has
 * started, then compiles each module once more without running it. V8 answers with what it has compiled meanwhile,
 * and Node saves that.
 */
export const primingPreload = `
const fs = require("node:fs");
const Module = require("node:module");
const { join } = require("node:path");
const { enableCompileCache } = Module;
const modules = new Map();
const scripts = new Map();
let saved = false;

// Only the first call counts, and some programs make one themselves.
Module.enableCompileCache = () => ({ status: Module.constants.compileCacheStatus.DISABLED });

Module.registerHooks({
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
