import { readlinkSync, renameSync, symlinkSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { ifPresent, randomId } from "../../../base/files.js";
import { type AddedAddon, addonsFolder } from "./record.js";

/*
 * A home reaches an add-on's tree by one relative link, which leads to a name beside the home. On the host that name
 * is a link of ours to wherever the tree is now, and where the home is /root it is a mount. So nothing in the home
 * depends on the executor or on the store.
 */

type Named = Pick<AddedAddon, "id" | "fingerprint">;

/** The link in the home. */
export const entranceOf = ({ id }: Named): string => `.addons/${id}`;

/** Where that link leads, from the home. */
export function wayToTree(home: string, { id, fingerprint }: Named): string {
  return posix.join("..", basename(addonsFolder(home)), `${id}-${fingerprint}`);
}

export function pointAtTree(home: string, addon: Named, tree: string): void {
  const link = join(home, wayToTree(home, addon));
  if (ifPresent(() => readlinkSync(link)) === tree) return;
  const draft = `${link}.${randomId()}`;
  symlinkSync(tree, draft, "junction");
  renameSync(draft, link);
}
