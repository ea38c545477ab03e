import type { Captured } from "../../../base/capture.js";
import { announce, type Context } from "../../../base/context.js";
import { AgentError } from "../../../base/errors.js";
import { quote } from "../../../base/shell-quote.js";
import { callEngine, complaint, type EngineName, unusable } from "./client.js";
import { IMAGE_NAME } from "./image-name.js";

export interface Image {
  /** As the user wrote it. */
  readonly name: string;
  readonly id: string;
  readonly cpu: string;
  readonly env: Readonly<Record<string, string>>;
}

const NODE_CPUS: Record<string, string> = { amd64: "x64", "386": "ia32", ppc64le: "ppc64" };
const DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/** What the name means now. This is the one call of a warm start, and how a re-tagged image is noticed. */
export async function findImage(engine: EngineName, name: string, context: Context): Promise<Image> {
  if (!IMAGE_NAME.test(name)) {
    const hint = "Name one such as `--image node:24-bookworm`";
    throw new AgentError({ code: "USAGE", message: `${JSON.stringify(name)} is not the name of an image`, hint });
  }
  const inspect = (): Promise<Captured> => callEngine(engine, ["image", "inspect", name], context);
  let reply = await inspect();
  if (/no such image|image not known/i.test(reply.stderr)) {
    await pull(engine, name, context);
    reply = await inspect();
  }
  if (reply.exitCode !== 0) throw unusable(engine, reply);
  const [{ Id, Architecture, Config }] = JSON.parse(reply.stdout);
  const variables = ((Config?.Env ?? []) as string[])
    .map((line) => /^([A-Za-z_]\w*)=(.*)$/s.exec(line)?.slice(1) ?? [])
    .filter(([variable]) => variable);
  const env = { PATH: DEFAULT_PATH, ...Object.fromEntries(variables) };
  return { name, id: Id, cpu: NODE_CPUS[Architecture] ?? Architecture, env };
}

async function pull(engine: EngineName, name: string, context: Context): Promise<void> {
  const hint = `Run \`${engine} pull ${quote(name)}\`, or choose an image that is here with \`--image\``;
  if (context.offline) {
    throw new AgentError({ code: "OFFLINE", message: `${engine} does not have the image ${name}`, hint });
  }
  announce(context, `Pulling ${name}`);
  const reply = await callEngine(engine, ["pull", "--quiet", name], context, { seconds: 0 });
  if (reply.exitCode === 0) return;
  const message = `${engine} could not pull the image ${name}: ${complaint(reply)}`;
  throw new AgentError({ code: "EXECUTOR_UNAVAILABLE", message, hint });
}
