import type { NpmTreeSpec } from "../tree.js";

type Table<T> = Readonly<Record<string, T>>;

/** What decides a lock: no platform, and no registry. */
export type LockSpec = Pick<NpmTreeSpec, "package" | "version" | "companions" | "omitPeers">;

export interface LockedPackage {
  /** In the registry; an alias lies in a folder of another name. */
  readonly name: string;
  readonly version: string;
  readonly integrity: string;
  readonly time?: string;
  /** Unpacked, where the registry tells. */
  readonly size?: number;
  readonly os?: readonly string[];
  readonly cpu?: readonly string[];
  readonly libc?: readonly string[];
  /** Its `engines.node`. */
  readonly node?: string;
  readonly bin?: Table<string>;
  /** The folders of its dependencies. */
  readonly requires?: readonly string[];
  readonly optional?: readonly string[];
  /** Platform packages that the registry did not have, by name, with the versions asked for. */
  readonly gaps?: Table<string>;
}

export interface Lock {
  readonly roots: Table<string>;
  readonly omitPeers?: boolean;
  /** By folder, such as `node_modules/a/node_modules/b`. */
  readonly packages: Table<LockedPackage>;
}

const NAME = String.raw`(?:@[\w~-][\w.~-]*/)?[\w~-][\w.~-]*`;
const name = new RegExp(`^${NAME}$`);
const folder = new RegExp(`^node_modules/${NAME}(?:/node_modules/${NAME})*$`);
const version = /^\d+\.\d+\.\d+[\w.+-]*$/;
const integrity = /^sha(?:1|256|384|512)-[A-Za-z0-9+/]{27,86}={0,2}$/;
const binName = /^(?!\.\.?$)[^/\\:\0]+$/;
const binPath = /^(?!\/|(?:.*\/)?\.\.(?:\/|$))[^\\\0\n]+$/;

export function rootsOf(spec: LockSpec): Table<string> {
  return { ...spec.companions, [spec.package]: spec.version };
}

export function folderName(location: string): string {
  return location.slice(location.lastIndexOf("node_modules/") + "node_modules/".length);
}

/** Checked by hand, because loading zod would add a tenth to a small install. */
export function isLock(data: object): data is Lock {
  const { roots, omitPeers, packages } = data as Lock;
  const isPlaced = (location: unknown): boolean =>
    matches(folder, location) && Object.hasOwn(packages, location as string);
  const isPackage = (entry: LockedPackage): boolean =>
    matches(name, entry?.name) &&
    matches(version, entry.version) &&
    matches(integrity, entry.integrity) &&
    [entry.time, entry.node].every((text) => text === undefined || isText(text)) &&
    (entry.size === undefined || typeof entry.size === "number") &&
    [entry.os, entry.cpu, entry.libc].every((list) => isList(list, isText)) &&
    [entry.requires, entry.optional].every((list) => isList(list, isPlaced)) &&
    (entry.bin === undefined || isTable(entry.bin, binName, (path) => matches(binPath, path))) &&
    (entry.gaps === undefined || isTable(entry.gaps, name, isText));
  return (
    (omitPeers === undefined || omitPeers === true) &&
    isTable(packages, folder, isPackage) &&
    isTable(roots, name, isText) &&
    Object.keys(roots).length > 0 &&
    Object.entries(roots).every(([root, pinned]) => {
      const entry = packages[`node_modules/${root}`];
      return entry?.name === root && entry.version === pinned;
    })
  );
}

const isText = (value: unknown): boolean => typeof value === "string";
const matches = (pattern: RegExp, value: unknown): boolean => typeof value === "string" && pattern.test(value);

function isList(list: unknown, isItem: (item: unknown) => boolean): boolean {
  return list === undefined || (Array.isArray(list) && list.every(isItem));
}

function isTable<T>(table: Table<T>, key: RegExp, isValue: (value: T) => boolean): boolean {
  if (typeof table !== "object" || table === null || Array.isArray(table)) return false;
  return Object.entries(table).every(([found, value]) => key.test(found) && isValue(value));
}
