import type { Context } from "../../base/context.js";
import { withDeadline } from "../../base/deadline.js";
import { hasCode } from "../../base/errors.js";
import { shown } from "../../runtime/store/network/failures.js";
import { withNetwork } from "../../runtime/store/network/network.js";
import { readNpmSettings, registryFor } from "../../runtime/store/network/npm-settings.js";
import { proxyFor } from "../../runtime/store/network/proxy.js";
import { fetchResource } from "../../runtime/store/network/request.js";
import { attempt, type Finding, ok, problem } from "./finding.js";

const PING_SECONDS = 5;
const topic = { area: "npm" } as const;

/** Only a registry that the user's own settings name is asked whether it is there. */
export async function checkNpm(context: Context): Promise<Finding[]> {
  const settings = await readNpmSettings(context);
  const registry = registryFor("", settings);
  const asked = !context.offline && registry.href !== settings.defaultRegistry;
  const { before, minimumDays, strictSSL } = settings;
  const facts = [
    `${shown(registry)} ${asked ? "answers" : "(not contacted)"}`,
    proxyFor(registry, settings, context.env) && "through a proxy",
    before && `releases ${minimumDays ? `at least ${minimumDays} days old` : `from before ${before.toISOString()}`}`,
  ];
  const reach = async (): Promise<Finding[]> => {
    if (asked) await ping(registry, context);
    return [ok(topic, facts.filter(Boolean).join(", "))];
  };
  const unchecked = {
    message: "`strict-ssl` is off, so anyone on the way can pass for the registry",
    hint: "Run `npm config delete strict-ssl`, and trust your authority with `npm config set cafile <file>`",
  };
  // Installed agents start without the registry.
  return [...(await attempt(topic, reach, "warning")), ...(strictSSL ? [] : [problem(topic, "warning", unchecked)])];
}

async function ping(registry: URL, context: Context): Promise<void> {
  const resource = { url: new URL("-/ping", registry), what: "an answer", registry };
  const limit = {
    seconds: PING_SECONDS,
    who: `The registry ${shown(registry)}`,
    code: "REGISTRY_UNREACHABLE",
  } as const;
  try {
    await withDeadline(limit, context, (bounded) =>
      withNetwork(bounded, (network) => fetchResource(resource, network, async () => {})),
    );
  } catch (error) {
    // Not every registry has that address, and one that says so is there.
    if (!hasCode(error, "VERSION_NOT_FOUND")) throw error;
  }
}
