import { posix } from "node:path";
import { AgentError } from "../../../base/errors.js";
import { labelOf } from "../layout.js";
import type { Wanted } from "../lock/select.js";
import type { NpmTreeSpec, ProgramSpec } from "../tree.js";

/** The file of each program that the tree has. */
export async function findPrograms(
  spec: NpmTreeSpec,
  packages: readonly Wanted[],
  paths: readonly string[],
): Promise<Record<string, string>> {
  const programs: Record<string, string> = {};
  for (const [name, program] of Object.entries(spec.programs)) {
    const byBin = !program.files || program.package || program.bin;
    const file = (await matchingFile(program.files, paths)) ?? (byBin ? binFile(program, spec, packages) : undefined);
    if (file && paths.includes(file)) programs[name] = file;
  }
  if (programs.main) return programs;
  const { package: name = spec.package, bin, files } = spec.programs.main ?? {};
  const bins = Object.keys(packageNamed(name, packages)?.bin ?? {});
  const sought = files?.join(" or ") ?? bin;
  throw new AgentError({
    code: "INSTALL_FAILED",
    message: `${labelOf(spec)} has no program ${sought ? `\`${sought}\`` : "to run"}; its bins are: ${bins.join(", ") || "none"}`,
    hint: "Name a bin whose file exists in the descriptor's `adapter.bin`, or use another version",
  });
}

async function matchingFile(
  globs: readonly string[] | undefined,
  paths: readonly string[],
): Promise<string | undefined> {
  if (!globs) return undefined;
  const { default: picomatch } = await import("picomatch");
  for (const glob of globs) {
    const pattern = picomatch.makeRe(`node_modules/${glob}`, { dot: true });
    const [first] = paths.filter((path) => pattern.test(path)).sort();
    if (first) return first;
  }
  return undefined;
}

/** Chosen as npx does: the only bin, or the one named after the package. */
function binFile(program: ProgramSpec, spec: NpmTreeSpec, packages: readonly Wanted[]): string | undefined {
  const { location, name = "", bin = {} } = packageNamed(program.package ?? spec.package, packages) ?? {};
  const files = [...new Set(Object.values(bin))];
  const file =
    program.bin || files.length > 1 ? new Map(Object.entries(bin)).get(program.bin ?? posix.basename(name)) : files[0];
  return location && file && posix.join(location, file);
}

function packageNamed(name: string, packages: readonly Wanted[]): Wanted | undefined {
  return (
    packages.find(({ location }) => location === `node_modules/${name}`) ?? packages.find((one) => one.name === name)
  );
}
