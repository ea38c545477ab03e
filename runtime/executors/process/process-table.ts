import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** Set for every process of a launch, and so found even in those that have left their parent. */
export const RUN_VARIABLE = "KANDEV_AGENT_RUN";

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  /** Its session on Linux, and its process group elsewhere. */
  readonly leader: number;
  /** With the pid, it tells a process from a later one of the same number. */
  readonly started: string;
  readonly carries: (text: string) => boolean;
}

/** The living processes. On Windows there is no cheap way to ask, and the list is empty. */
export function processTable(os: NodeJS.Platform): ProcessEntry[] {
  if (os === "win32") return [];
  if (os !== "linux")
    return parsePs(
      execFileSync("/bin/ps", ["-axEww", "-o", "pid=,ppid=,pgid=,state=,lstart=,command="], {
        encoding: "utf8",
        maxBuffer: 2 ** 28,
        env: {},
      }),
    );
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && linuxProcess(Number(name))) || []);
}

export function linuxProcess(pid: number): ProcessEntry | undefined {
  const stat = readProc(pid, "stat");
  // The command's name, in brackets, may hold spaces.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (!stat || fields[0] === "Z") return undefined;
  const carries = (text: string): boolean => readProc(pid, "environ").includes(text);
  return { pid, parent: Number(fields[1]), leader: Number(fields[3]), started: fields[19] ?? "", carries };
}

export function parsePs(output: string): ProcessEntry[] {
  return [...output.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.{24}) (.*)$/gm)].map(
    ([, pid, parent, leader, started = "", rest = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      leader: Number(leader),
      started,
      carries: (text) => rest.includes(text),
    }),
  );
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}
