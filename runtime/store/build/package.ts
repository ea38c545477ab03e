import type { Wanted } from "../lock/select.js";
import type { Network } from "../network/network.js";
import { putTarball, readTarball, type Tap } from "../tarballs.js";
import { entryPath, linkTarget } from "./entry-path.js";
import type { Progress } from "./progress.js";
import { type Layout, Untar } from "./untar.js";
import type { Writer } from "./writer.js";

/** Unpacks one package from its kept tarball or, if that is gone or damaged, as it downloads. */
export async function unpackPackage(
  wanted: Wanted,
  writer: Writer,
  layout: Layout,
  progress: Progress,
  network: Network,
): Promise<void> {
  const { context } = network;
  const attempt = async (feed: (tap: Tap) => Promise<unknown>): Promise<boolean> => {
    let untar: Untar | undefined;
    const tap = (block: Buffer): Promise<void> => {
      context.signal?.throwIfAborted();
      untar ??= new Untar(writer, layout);
      return untar.write(block);
    };
    writer.undo();
    try {
      if (!(await feed(tap))) return false;
      await untar?.end();
      return true;
    } finally {
      untar?.destroy();
    }
  };
  if (await attempt((tap) => readTarball(wanted.integrity, context, tap))) return;
  const { fetchTarball } = await import("../registry/tarball.js");
  await fetchTarball(wanted, network, (body, expected) =>
    attempt((tap) =>
      putTarball(body, expected, context, (block) => {
        progress.received(block);
        return tap(block);
      }),
    ),
  );
}

/** As npm unpacks: without the top folder, and without links. `nested` are the folders of packages inside this one. */
export function packageLayout(
  { location, name, version }: Wanted,
  nested: readonly string[],
  present: ReadonlySet<string> = new Set(),
): Layout {
  const inner = (path: string): string => (path.includes("/") ? path.slice(path.indexOf("/") + 1) : "");
  return {
    place: (path) => {
      const placed = `${location}/${inner(path)}`;
      const skipped = placed.endsWith("/") || present.has(placed) || nested.some((folder) => placed.startsWith(folder));
      return skipped ? undefined : placed;
    },
    link: ({ path, target, hard }) => {
      if (hard) entryPath(target, `${name}@${version}`);
      else linkTarget(inner(path), target, `${name}@${version}`);
    },
  };
}
