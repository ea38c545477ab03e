import { Option } from "commander";
import { type DoctorOptions, type DoctorReport, executorNames, type Finding } from "../../index.js";
import { type CommandFactory, defineCommand } from "../define.js";
import { homeFlag } from "../launch-flags.js";
import { paint } from "../output/style.js";
import { table } from "../output/table.js";

const STYLES = { ok: "green", absent: "dim", warning: "yellow", error: "red" } as const;
const MOST_NAMED = 4;

export const doctor: CommandFactory = defineCommand<DoctorOptions>(
  "doctor",
  "Say what is wrong here, and how to mend it",
  (command) =>
    homeFlag(command)
      .option("--offline", "Contact no registry, host or cluster")
      .addOption(new Option("--executor <name>", "An executor that must work").choices(executorNames))
      .option("--host <destination>", "Try this host of the ssh executor")
      .option("--context <name>", "Try this cluster of the kubernetes executor")
      .option("--namespace <name>", "For kubernetes"),
  async ({ registry, flags, call, report }) => {
    const result = await registry.doctor({ ...flags, ...call });
    report(result, describe);
    return result.ok ? 0 : 1;
  },
);

function describe({ findings }: DoctorReport): string {
  const rows = [...new Set(findings.map(({ area }) => area))].flatMap((area) => {
    const here = findings.filter((finding) => finding.area === area);
    // Most agents are absent on most machines, and `list` has a line for each.
    const absent = here.filter(({ level }) => area === "agents" && level === "absent");
    return [...here.filter((finding) => !absent.includes(finding)).flatMap(rowsOf), ...foldedRows(absent)];
  });
  const counts = ["error", "warning"].flatMap((level) => {
    const { length } = findings.filter((finding) => finding.level === level);
    return length > 0 ? `${length} ${level}${length > 1 ? "s" : ""}` : [];
  });
  return `${table(undefined, rows, { prose: true })}\n\n${counts.join(", ") || "Nothing is wrong"}`;
}

function rowsOf({
  area,
  subject,
  level,
  message,
  hint,
}: Pick<Finding, "area" | "subject" | "level" | "message" | "hint">): string[][] {
  const [first = "", ...rest] = [...message.split("\n"), ...(hint ? [`${paint("cyan", "hint:")} ${hint}`] : [])];
  const head = [paint(STYLES[level], level), subject ?? area];
  return level === "absent"
    ? [[...head, paint("dim", `${message}. ${hint}`)]]
    : [[...head, first], ...rest.map((line) => ["", "", line])];
}

function foldedRows(absent: readonly Finding[]): string[][] {
  if (absent.length === 0) return [];
  const named = absent.slice(0, MOST_NAMED).map(({ subject }) => subject);
  const message = `${named.join(", ")}${absent.length > named.length ? ` and ${absent.length - named.length} more` : ""}`;
  return rowsOf({ area: "agents", subject: null, level: "absent", message, hint: "See `kandev agent list`" });
}
