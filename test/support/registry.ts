import { createHash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { loopbackCertificate } from "./registry-certificate.js";
import { type Fault, respond } from "./registry-faults.js";
import { type PackedFiles, packTarball, readFolder } from "./registry-tarball.js";

export interface Publication {
  name: string;
  version: string;
  /** Fields of package.json: `bin`, `dependencies`, `engines`, `os`, `scripts` and so on. */
  manifest?: Record<string, unknown>;
  files?: PackedFiles;
  /** In place of the one made from `files`. */
  tarball?: Uint8Array;
  /** A year ago by default. */
  time?: Date;
  /** `latest` by default, but for a prerelease; `false` moves no tag. */
  tag?: string | false;
  deprecated?: string;
}

export interface RegistryOptions {
  /** Answer 401 without this bearer token. */
  token?: string;
  /** Serve HTTPS; `ca` is the certificate to trust. */
  tls?: boolean;
  /** With `tls`: refuse a client that does not present `loopbackCertificate()`. */
  clientCertificate?: boolean;
  /** For a registry that keeps tarballs elsewhere than npm's does. */
  tarballPath?: (name: string, version: string) => string;
  /** Of metadata, in seconds. */
  maxAge?: number;
}

export interface LoggedRequest {
  /** Decoded, such as `/@scope/name` or `/@scope/name/-/name-1.0.0.tgz`. */
  path: string;
  headers: IncomingHttpHeaders;
}

interface Packument {
  name: string;
  "dist-tags": Record<string, string>;
  versions: Record<string, any>;
  time: Record<string, string>;
}

/** A string is a whole decoded path. */
type PathPattern = string | RegExp;

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

/** An npm registry on the loopback address. Point a child at it with `registry.env`. */
export async function startRegistry(options: RegistryOptions = {}): Promise<TestRegistry> {
  const registry = new TestRegistry(options);
  await registry.start();
  return registry;
}

export class TestRegistry {
  /** Empty it with `requests.length = 0`. */
  readonly requests: LoggedRequest[] = [];
  /** Edit these for metadata that `publish` cannot make. */
  readonly packuments = new Map<string, Packument>();
  readonly #files = new Map<string, Uint8Array>();
  readonly #faults = new Set<Fault & { pattern: PathPattern }>();
  readonly #events = new EventEmitter();
  readonly #options: RegistryOptions;
  readonly #server;
  #port = 0;

  constructor(options: RegistryOptions) {
    this.#options = options;
    const answer = (request: IncomingMessage, response: ServerResponse) => void this.#answer(request, response);
    const tls = options.tls && { ...loopbackCertificate(), ca: this.ca, requestCert: options.clientCertificate };
    this.#server = tls ? createTlsServer(tls, answer) : createServer(answer);
  }

  /** With a final slash. */
  get url() {
    return `${this.#options.tls ? "https" : "http"}://127.0.0.1:${this.#port}/`;
  }

  get ca() {
    return loopbackCertificate().cert;
  }

  get env() {
    return { NPM_CONFIG_REGISTRY: this.url };
  }

  /** A user's .npmrc for this registry, with its token. */
  get npmrc() {
    const { token } = this.#options;
    return `registry=${this.url}\n${token ? `//127.0.0.1:${this.#port}/:_authToken=${token}\n` : ""}`;
  }

  /** The paths of the tarballs that were asked for. */
  get downloads() {
    return this.requests.map(({ path }) => path).filter((path) => path.endsWith(".tgz"));
  }

  /** After `stop`, it listens on the same port again. */
  async start() {
    await once(this.#server.listen(this.#port, "127.0.0.1"), "listening");
    this.#port = (this.#server.address() as AddressInfo).port;
  }

  async stop() {
    if (!this.#server.listening) return;
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }

  [Symbol.asyncDispose]() {
    return this.stop();
  }

  publish({ name, version, manifest, files, tarball, time = daysAgo(365), tag, deprecated }: Publication) {
    const fields = { ...manifest, name, version };
    const entries = Object.entries({ ...files, "package.json": JSON.stringify(fields) });
    const bytes = tarball ?? packTarball(entries.map(([path, file]) => [`package/${path}`, file]));
    const integrity = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
    const path = this.tarballPath(name, version);
    const packument = this.packuments.get(name) ?? { name, "dist-tags": {}, versions: {}, time: {} };
    packument.versions[version] = { ...fields, deprecated, dist: { integrity, tarball: this.serve(path, bytes) } };
    packument.time[version] = time.toISOString();
    this.packuments.set(name, packument);
    const moved = tag ?? (!version.includes("-") && "latest");
    if (moved) this.tag(name, moved, version);
    return { path, integrity, bytes };
  }

  /** Publishes a folder that has a package.json. */
  publishFolder(folder: string, changes: Partial<Publication> = {}) {
    const manifest = { ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")), ...changes.manifest };
    const files = { ...readFolder(folder), ...changes.files };
    return this.publish({ name: manifest.name, version: manifest.version, ...changes, manifest, files });
  }

  unpublish(name: string, version: string) {
    delete this.packuments.get(name)!.versions[version];
    this.#files.delete(this.tarballPath(name, version));
  }

  tag(name: string, tag: string, version: string) {
    this.packuments.get(name)!["dist-tags"][tag] = version;
  }

  deprecate(name: string, version: string, message: string) {
    this.packuments.get(name)!.versions[version].deprecated = message;
  }

  /** Serves any file, such as an archive or an install script, and returns its URL. */
  serve(path: string, content: string | Uint8Array) {
    this.#files.set(path, Buffer.from(content));
    return this.url + path.slice(1);
  }

  tarballPath(name: string, version: string) {
    return this.#options.tarballPath?.(name, version) ?? `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
  }

  /** Misbehaves on matching paths, until the returned function is called. */
  fault(pattern: PathPattern, fault: Fault) {
    const entry = { ...fault, pattern };
    this.#faults.add(entry);
    return () => void this.#faults.delete(entry);
  }

  clearFaults() {
    this.#faults.clear();
  }

  /** Resolves once the log holds a matching request. */
  async requested(pattern: PathPattern) {
    while (!this.requests.some(({ path }) => matches(pattern, path))) await once(this.#events, "request");
  }

  async #answer(request: IncomingMessage, response: ServerResponse) {
    const path = decodeURIComponent(new URL(request.url!, this.url).pathname);
    this.requests.push({ path, headers: request.headers });
    this.#events.emit("request");
    const { token, maxAge = 300 } = this.#options;
    if (token && request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end("{}");
    const fault = [...this.#faults].find(({ pattern }) => matches(pattern, path));
    if (fault?.times !== undefined && --fault.times === 0) this.#faults.delete(fault);
    const packument = this.packuments.get(path.slice(1));
    if (packument)
      response.setHeader("content-type", "application/json").setHeader("cache-control", `max-age=${maxAge}`);
    const short = request.headers.accept?.includes("install-v1");
    const body = packument
      ? Buffer.from(JSON.stringify(short ? abbreviate(packument) : packument))
      : this.#files.get(path);
    return respond(response, body ?? Buffer.alloc(0), fault ?? (body ? {} : { status: 404 }));
  }
}

function matches(pattern: PathPattern, path: string) {
  return typeof pattern === "string" ? pattern === path : pattern.test(path);
}

/** As on npm's registry, the short form has neither `libc` nor publish times. */
function abbreviate({ time: _time, versions, ...rest }: Packument) {
  const entries = Object.entries(versions).map(([version, { libc: _libc, ...fields }]) => [version, fields]);
  return { ...rest, versions: Object.fromEntries(entries) };
}
