import type { AddonDescriptor } from "../agents/schema/addon.js";
import { shippedVersion } from "../agents/shipped-versions.js";
import type { NpmTreeSpec } from "./store/tree.js";

/** An add-on's tree on any platform. */
export type AddonSpec = Omit<NpmTreeSpec, "platform">;

/** An add-on without packages has no tree. */
export function addonSpec({ packages = [], steps = [], omitPeers, scripts }: AddonDescriptor): AddonSpec | undefined {
  const [first, ...others] = packages.map((entry) => [entry.package, shippedVersion(entry) ?? ""] as const);
  if (!first) return undefined;
  const [name, version] = first;
  const bins = steps.flatMap((step) =>
    "run" in step && step.package
      ? [[binName(step.package, step.run[0]), { package: step.package, bin: step.run[0] }]]
      : [],
  );
  return {
    source: "npm",
    package: name,
    version,
    companions: Object.fromEntries(others),
    // A library has no program, and this is the one file that every package has.
    programs: { ...Object.fromEntries(bins), main: { files: [`${name}/package.json`] } },
    omitPeers,
    scripts,
  };
}

/** The key of a package's bin in the tree's `programs`. */
export function binName(name: string, bin: string | undefined): string {
  return `${name} ${bin}`;
}

/** Each of the spec's own packages, with its version. */
export function versionsIn(spec: AddonSpec | undefined): Record<string, string> {
  return spec ? { [spec.package]: spec.version, ...spec.companions } : {};
}
