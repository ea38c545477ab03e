import type { AgentDescriptor } from "../../agents/schema/descriptor.js";
import type { LaunchSettings } from "../../runtime/launch-options.js";
import type { AgentStatus } from "../../runtime/status.js";
import { type Finding, ok, problem } from "./finding.js";

/** An agent counts as the user's once its adapter is installed or pinned, or its own program is on the machine. */
export function judgeAgent(
  status: AgentStatus,
  descriptor: AgentDescriptor | undefined,
  settings: LaunchSettings,
): Finding {
  const { nativePath, executor = "local" } = settings;
  const { id, adapter, native, auth, reason, code } = status;
  const topic = { area: "agents", subject: id } as const;
  const wanted = Boolean(adapter?.installed || adapter?.pinnedBy === "operator");
  const failure = reason === null ? undefined : { message: reason, hint: status.hint ?? "", code };

  if (failure && (native?.state ?? "found") !== "found") {
    if (nativePath || code !== "NATIVE_CLI_MISSING") return problem(topic, "error", failure);
    // In an image or on another machine, the program need not be here.
    const neededHere = wanted && (executor === "local" || executor === "sandbox");
    return problem(topic, neededHere || native?.state === "wrong_program" ? "warning" : "absent", failure);
  }
  const isHere = wanted || native !== null;
  if (failure) {
    // A launch fetches a Node by itself, and a download for other platforms is nobody's fault.
    const mild = code === "NODE_TOO_OLD" || code === "PLATFORM_PACKAGE_MISSING";
    return problem(topic, mild ? (isHere ? "warning" : "absent") : "error", failure);
  }
  if (!isHere)
    return problem(topic, "absent", { message: "Not installed", hint: `Run \`kandev agent install ${id}\`` });

  const versions = [
    adapter && `${adapter.version}${adapter.installed ? "" : " (not installed yet)"}`,
    native && `\`${native.command}\`${native.version ? ` ${native.version}` : ""}`,
  ];
  const message = `${versions.filter(Boolean).join(" with ")}. ${auth.reason}`;
  if (auth.source !== "none" || !auth.hint || !descriptor?.credentials) return ok(topic, message);
  return problem(topic, "warning", { code: "AUTH_REQUIRED", message, hint: auth.hint });
}
