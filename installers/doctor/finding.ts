import { AgentError, type ErrorCode, explainDiskError } from "../../base/errors.js";

export interface Finding {
  readonly area: "node" | "folders" | "npm" | "config" | "pins" | "store" | "agents" | "executors";
  /** An agent's id, an executor's name or a package. */
  readonly subject: string | null;
  /** `absent` is something that the user does not have, and has not asked for. */
  readonly level: "ok" | "absent" | "warning" | "error";
  readonly message: string;
  /** The remedy, for all but `ok`. */
  readonly hint: string | null;
  readonly code: ErrorCode | null;
}

export type Topic = Pick<Finding, "area"> & Partial<Pick<Finding, "subject">>;

export function ok({ area, subject = null }: Topic, message: string): Finding {
  return { area, subject, level: "ok", message, hint: null, code: null };
}

export function problem(
  topic: Topic,
  level: Exclude<Finding["level"], "ok">,
  { message, hint, code = null }: { message: string; hint: string } & Partial<Pick<Finding, "code">>,
): Finding {
  return { ...ok(topic, message), level, hint, code };
}

/** The check's findings, or its failure as one. */
export async function attempt(
  topic: Topic,
  check: () => Finding[] | Promise<Finding[]>,
  level: "warning" | "error" = "error",
): Promise<Finding[]> {
  try {
    return await check();
  } catch (thrown) {
    const error = explainDiskError(thrown);
    if (error instanceof AgentError) return [problem(topic, level, error)];
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    return [problem(topic, level, { message, hint: "Look at that path, and move away what is in the way" })];
  }
}

export function counted(count: number, noun: string): string {
  return `${count === 0 ? "No" : count} ${noun}${count === 1 ? "" : "s"}`;
}
