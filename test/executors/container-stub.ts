import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Context, type ProgressEvent, readContext } from "../../base/context.js";
import { quote } from "../../base/shell-quote.js";
import type { Executor, TargetRequest } from "../../runtime/executors/executor.js";
import type { LaunchPlan } from "../../runtime/executors/plan.js";
import type { Machine } from "../support/machine.js";
import { put } from "../support/program.js";

export const dockerInfo = {
  ...{ NCPU: 2, MemTotal: 2 ** 32, MemoryLimit: true, CpuCfsQuota: true, PidsLimit: true },
  ...{ CgroupDriver: "systemd", SecurityOptions: ["name=seccomp,profile=builtin"] },
};

interface Stub {
  command?: string;
  info?: object;
  cpu?: string;
  libc?: string;
  /** More lines of the image's ENV. */
  env?: string[];
  /** Shell code that runs before the stub answers. */
  first?: string;
}

/** A client on PATH that records its arguments, for engines that cannot be had here. PATH holds nothing else. */
export function stubEngine(machine: Machine, stub: Stub = {}) {
  const { command = "docker", info = dockerInfo, cpu = "amd64", libc = "glibc", first = "", env = [] } = stub;
  const log = join(machine.root, "calls");
  const image = [
    { Id: "sha256:abc", Architecture: cpu, Config: { Env: ["PATH=/image/bin", "HOME=/home/node", ...env] } },
  ];
  machine.env.PATH = machine.bin;
  put(
    join(machine.bin, command),
    `#!/bin/sh
    PATH=/usr/bin:/bin
    echo "$*" >> ${log}
    ${first}
    case $1 in
      info) echo ${quote(JSON.stringify(info))} ;;
      image) echo ${quote(JSON.stringify(image))} ;;
      run) case $(cat) in
        *getconf*) printf '%s\\0' /image/bin/node 24.1.0 ${libc} "" node:x:1000:1000::/home/node:/bin/sh ;;
        *) printf '\\0' ;;
      esac ;;
    esac`,
  );
  return { calls: () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []) };
}

export function contextOf(machine: Machine, more: Partial<Context> = {}) {
  const events: ProgressEvent[] = [];
  const host = {
    ...readContext({ env: machine.env }),
    os: "linux",
    cpu: "x64",
    user: { uid: 1000, gid: 100 },
  } as const;
  return { ...host, onProgress: (event: ProgressEvent) => events.push(event), events, ...more };
}

export const request: TargetRequest = { descriptor: { id: "fake", name: "Fake" }, limits: {} };

/** Inspects, starts and stops, with the smallest plan. */
export async function launch(executor: Executor, machine: Machine, context: Context, more: Partial<LaunchPlan> = {}) {
  const { executorData } = await executor.inspect({ ...request, limits: more.limits ?? {} }, context);
  const id = Math.random().toString(36).slice(2);
  const temp = join(machine.temp, id);
  mkdirSync(temp);
  const seed = { files: [], values: [], temp: [] };
  const plan: LaunchPlan = {
    ...{ id, agent: "fake", executor: executor.name, argv: ["agent"], env: {}, cwd: "/", mounts: [], limits: {} },
    ...{ home: { agent: "fake", name: "default", kind: "named", path: machine.home, temp, seed }, terminal: false },
    ...{ executorData, ...more },
  };
  await (await executor.start(plan, context)).stop();
  return plan;
}
