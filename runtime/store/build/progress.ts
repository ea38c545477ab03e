import type { CallOptions } from "../../../base/context.js";

export interface Progress {
  received(block: Buffer): void;
  finished(): void;
}

/** Silent until something is downloaded. */
export function trackProgress(label: string, total: number, { onProgress }: CallOptions): Progress {
  let [bytes, done] = [0, 0];
  const report = (): void => {
    if (bytes > 0) onProgress?.({ type: "download", label, bytes, done, total });
  };
  return {
    received: (block) => {
      bytes += block.length;
      report();
    },
    finished: () => {
      done++;
      report();
    },
  };
}
