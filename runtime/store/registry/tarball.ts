import { AgentError, hasCode } from "../../../base/errors.js";
import type { Wanted } from "../lock/select.js";
import { variantMissing } from "../lock/select.js";
import { offlineError, shown } from "../network/failures.js";
import type { Network } from "../network/network.js";
import { registryFor } from "../network/npm-settings.js";
import { fetchResource } from "../network/request.js";
import type { Blocks, Expected } from "../tarballs.js";

/** Downloads a locked package from the user's registry, wherever the lock was made. */
export async function fetchTarball<T>(
  wanted: Wanted,
  network: Network,
  consume: (body: Blocks, expected: Expected) => Promise<T>,
): Promise<T> {
  const { name, version, integrity } = wanted;
  const what = `${name}@${version}`;
  if (network.context.offline) throw offlineError({ what });
  const settings = await network.settings();
  const registry = registryFor(name, settings);
  const expected = {
    integrity,
    what: `${what} from the registry ${shown(registry)}`,
    hint: "The registry, or a proxy on the way, serves other bytes than were locked. Tell whoever runs it",
  };
  const get = (url: URL): Promise<T> =>
    fetchResource({ url, what, registry }, network, (body) => consume(body, expected));
  const usual = new URL(`./${name}/-/${name.split("/").at(-1)}-${version}.tgz`, registry);
  try {
    return await get(usual).catch(async (error: unknown) => {
      const status = error instanceof AgentError ? error.details?.status : undefined;
      if (![400, 403, 404, 405].includes(status as number)) throw error;
      const { fetchManifest } = await import("./metadata.js");
      const listed = onRegistry(
        (await fetchManifest(name, version, network)).dist.tarball,
        registry,
        settings.defaultRegistry,
      );
      if (!listed || listed.href === usual.href) throw error;
      return get(listed);
    });
  } catch (error) {
    throw wanted.variant && hasCode(error, "VERSION_NOT_FOUND") ? variantMissing(what, error) : error;
  }
}

/** A mirror that repeats the public registry's addresses must not send us there. */
function onRegistry(address: string | undefined, registry: URL, defaultRegistry: string): URL | undefined {
  if (!address || !/^https?:/.test(address) || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  // Behind a proxy that ends TLS, a registry takes itself for plain HTTP.
  if (url.hostname === registry.hostname && url.protocol !== registry.protocol)
    return new URL(registry.origin + url.pathname + url.search);
  return url.host === new URL(defaultRegistry).host ? new URL(`.${url.pathname}`, registry) : url;
}
