import { cached } from "../../../base/cached.js";
import type { Context, Program } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { randomId } from "../../../base/files.js";
import type { Platform } from "../../../base/platform.js";
import type { Mount } from "../plan.js";
import { callEngine, complaint, removalArguments } from "./client.js";
import type { Engine } from "./engine.js";
import type { Image } from "./image.js";
import { mountOption } from "./mounts.js";
import { confiningOptions } from "./privileges.js";
import { CA_BUNDLES } from "./trust.js";

export interface Place {
  readonly engine: Engine;
  readonly image: Pick<Image, "id" | "name">;
}

export interface Contents {
  readonly system: Pick<Platform, "libc" | "baseline">;
  readonly node?: Program;
  /** The lines of its /etc/passwd. */
  readonly accounts: readonly string[];
  readonly hasAuthorities: boolean;
}

const SURVEY = `
node=$(find_program node)
libc=glibc
if ! getconf GNU_LIBC_VERSION >/dev/null 2>&1 && ls /lib/ld-musl-* >/dev/null 2>&1; then libc=musl; fi
baseline=
if grep -q '^flags' /proc/cpuinfo && ! grep -qw avx2 /proc/cpuinfo; then baseline=1; fi
trusts=
for bundle in ${CA_BUNDLES.join(" ")}; do if [ -s $bundle ]; then trusts=1; fi; done
report "$node" "$("$node" -p process.versions.node 2>/dev/null </dev/null)" $libc "$baseline" "$(cat /etc/passwd)" "$trusts"`;

/** The isolated home will cover whatever the image keeps in /root. */
const FUNCTIONS = `
report() { printf '%s\\0' "$@"; exit 0; }
find_program() {
  found=$(command -v "$1") || return
  case $(readlink -f "$found") in /root/*) ;; /*) echo "$found" ;; esac
}`;

export function surveyImage(place: Place, context: Context): Promise<Contents> {
  const survey = async (): Promise<Contents> => {
    const [path, version, libc, baseline, passwd = "", trusts] = await runInImage(place, SURVEY, [], context);
    return {
      system: { libc: libc === "musl" ? "musl" : "glibc", ...(baseline && { baseline: true }) },
      node: path && version ? { path, version } : undefined,
      accounts: passwd.split("\n").filter(Boolean),
      hasAuthorities: Boolean(trusts),
    };
  };
  return cached(`image ${place.image.id}`, SURVEY, survey, context);
}

/** Runs a script, which ends by calling `report`, in a container without a network. Gives what it reported. */
export async function runInImage(
  { engine, image }: Place,
  script: string,
  mounts: readonly Mount[],
  context: Context,
): Promise<string[]> {
  const name = `kandev-agent-look-${randomId()}`;
  const options = [...confiningOptions(engine, context), ...mounts.map(mountOption), "--network=none"];
  const args = ["run", ...options, `--name=${name}`, "--workdir=/", "--entrypoint=/usr/bin/env", image.id, "/bin/sh"];
  const remove = (): Promise<unknown> =>
    callEngine(engine.command, removalArguments(engine.dialect, name), { ...context, signal: undefined });
  const input = `${FUNCTIONS}\n${script}\n`;
  // Podman's first rootless start of an image copies it, to change its owners.
  const reply = await callEngine(engine.command, args, context, { input, seconds: 600 }).catch(async (error) => {
    await remove();
    throw error;
  });
  if (reply.exitCode === 0 && reply.stdout.endsWith("\0")) return reply.stdout.split("\0").slice(0, -1);
  await remove();
  throw new AgentError({
    code: "EXECUTOR_UNAVAILABLE",
    message: `${engine.command} could not run a shell in ${image.name}: ${complaint(reply)}`,
    hint: `The image needs /bin/sh and /usr/bin/env. Try \`${engine.command} run --rm --init ${image.name} /bin/sh -c true\``,
  });
}
