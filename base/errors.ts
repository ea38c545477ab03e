/** Every code that a failure can carry, with what it means. docs/errors.md is generated from this table. */
export const errorCodes = {
  USAGE: "An argument or option is missing, unknown or contradicts another",
  UNKNOWN_AGENT: "No descriptor has that id or name",
  UNSUPPORTED: "The agent or the platform does not offer what was asked for",
  INVALID_CONFIG: "A descriptor, the config file or another file of yours cannot be read",
  LIMIT_EXCEEDED: "Input is past a stated limit of size or nesting",
  STATE_CORRUPT: "A pin file, lock or other stored file is damaged",
  STATE_TOO_NEW: "A newer release wrote a stored file",
  DISK_FULL: "There is no room left on the disk",
  NOT_WRITABLE: "A folder that must be written to is read-only, or belongs to someone else",

  NATIVE_CLI_MISSING: "The agent's own program was not found, or another program has its name",
  NATIVE_CLI_TOO_OLD: "The agent's own program is older than the descriptor allows, or its version cannot be read",
  NATIVE_CLI_UNTESTED: "The agent's own program is newer than any tested, and strict mode is on",
  NATIVE_CLI_TIMEOUT: "The agent's own program did not answer its check in time",
  NATIVE_INSTALL_FAILED: "The vendor's installer could not be run, or left no working program",
  NODE_TOO_OLD: "No Node fits the adapter",

  INVALID_VERSION: "The text is not one exact, stable version",
  VERSION_NOT_FOUND: "The registry does not have that package or version",
  VERSION_TOO_YOUNG: "Your npm release-age rules do not allow that version yet",
  NO_PREVIOUS_VERSION: "There is no version to go back to",
  REGISTRY_UNREACHABLE: "The registry did not answer, failed or cut a download short",
  REGISTRY_UNAUTHORIZED: "The registry refused your credentials",
  REGISTRY_RATE_LIMITED: "The registry asked for fewer requests",
  DOWNLOAD_FAILED: "A file outside the npm registry could not be downloaded",
  OFFLINE: "Something must be downloaded, and `--offline` forbids it",
  INTEGRITY_MISMATCH: "Downloaded or imported bytes differ from their checksum",
  UNSAFE_ARCHIVE: "An archive has an entry or link that leaves its folder",
  PLATFORM_PACKAGE_MISSING: "The package with the target platform's binary is not available",
  INSTALL_FAILED: "The package has no program to run, or its install script failed",
  TREE_DAMAGED: "Installed files differ from what was installed",
  INVALID_BUNDLE: "The file is not a whole bundle",

  HOME_NOT_FOUND: "The agent has no home of that name",
  HOME_IN_USE: "An agent is running in that home",
  HOME_PATH_TOO_LONG: "The home's path leaves no room for the agent's sockets",
  UNSAFE_HOME: "A link or special file stands where a folder of the home should be",
  AUTH_REQUIRED: "The agent needs a login, or you must choose between a key and a login",
  UNKNOWN_ADDON: "No add-on has that id, or it is for another agent",
  ADDON_FAILED: "A step of an add-on failed, and the home was left as it was",

  EXECUTOR_UNAVAILABLE: "The executor's engine is missing or unusable, or it cannot enforce a limit",
  UNSAFE_WORKSPACE: "The workspace or a mount holds the real home or this tool's state",
  RUN_NOT_FOUND: "No running agent has that id",
  INCOMPATIBLE_SYSTEM: "An intact binary cannot be loaded on the target",
  AGENT_EXITED: "The agent ended before it answered",
  AGENT_TIMEOUT: "The agent did not answer in time",
  PROBE_FAILED: "The agent did not pass `initialize` and `session/new`",
  PROMPT_FAILED: "The agent answered a request with an error",
} as const;

export type ErrorCode = keyof typeof errorCodes;

export interface Failure {
  readonly code: ErrorCode;
  /** What failed. */
  readonly message: string;
  /** What to do about it; commands in it can be pasted. */
  readonly hint: string;
  /** Facts for programs, such as `phase` or `exitCode`. Never a secret. */
  readonly details?: Readonly<Record<string, unknown>>;
}

export class AgentError extends Error implements Failure {
  override readonly name = "AgentError";
  readonly code: ErrorCode;
  readonly hint: string;
  readonly details?: Readonly<Record<string, unknown>>;

  constructor({ code, message, hint, details, cause }: Failure & { cause?: unknown }) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.hint = hint;
    this.details = details;
  }

  toJSON(): Failure {
    return { code: this.code, message: this.message, hint: this.hint, ...(this.details && { details: this.details }) };
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as { code?: string } | undefined)?.code ?? "");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Turns a full or read-only disk into our own error, and returns any other error as it is. */
export function explainDiskError(error: unknown): unknown {
  const where = (error as NodeJS.ErrnoException | undefined)?.path;
  const at = where ? ` at ${where}` : "";
  if (hasCode(error, "ENOSPC", "EDQUOT")) {
    const hint = "Free some space, for instance with `kandev agent prune`, and try again";
    return new AgentError({ code: "DISK_FULL", message: `The disk is full${at}`, hint, cause: error });
  }
  if (hasCode(error, "EROFS", "EACCES", "EPERM", "ENOTDIR")) {
    const hint = "Make the folder yours and writable, or set KANDEV_AGENT_DIR to one that is";
    return new AgentError({ code: "NOT_WRITABLE", message: `Cannot write: ${messageOf(error)}`, hint, cause: error });
  }
  return error;
}
