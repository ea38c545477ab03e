import { isatty } from "node:tty";
import type { Spinner } from "yocto-spinner";
import type { ProgressEvent } from "../../index.js";
import { note, paint } from "./style.js";

type Shown = Exclude<ProgressEvent, { type: "started" }>;

export interface Progress {
  onProgress(event: Shown): void;
  /** Clears the line, before anything else is printed. */
  clear(): void;
}

/** A spinner on a terminal, and one line for each download elsewhere. All of it goes to stderr. */
export function showProgress(quiet: boolean): Progress {
  const downloads = new Map<string, string>();
  const announced = new Set<string>();
  let spinner: Spinner | undefined;
  const clear = (): void => {
    downloads.clear();
    spinner?.stop();
  };

  const spin = async ({ label, bytes, done, total }: ProgressEvent & { type: "download" }): Promise<void> => {
    const size = `${(bytes / 1e6).toFixed(1)} MB`;
    if (done < total) downloads.set(label, `${label}  ${total > 1 ? `${done}/${total} packages, ` : ""}${size}`);
    else downloads.delete(label);
    if (!spinner) {
      const { default: createSpinner } = await import("yocto-spinner");
      spinner ??= createSpinner({ handleSignals: false });
    }
    spinner.text = `Downloading ${[...downloads.values()].join("; ")}`;
    if (downloads.size > 0) spinner.start();
    else spinner.stop();
  };

  const onProgress = (event: Shown): void => {
    if (quiet) return;
    if (event.type !== "download") {
      spinner?.stop();
      note(event.type === "warning" ? `${paint("yellow", "warning:", 2)} ${event.message}` : event.message);
    } else if (isatty(2) && process.env.TERM !== "dumb") void spin(event);
    else if (announced.size < announced.add(event.label).size) note(`Downloading ${event.label}`);
  };
  return { onProgress, clear };
}
