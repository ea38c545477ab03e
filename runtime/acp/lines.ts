const NEWLINE = 0x0a;

export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Gives out a last line that has no newline. */
  flush(): void;
}

/** Splits bytes into lines, each with its newline. What passes `limit` without one goes to `onOverflow`. */
export function splitLines(limit: number, onLine: (line: Buffer) => void, onOverflow = onLine): LineSplitter {
  let parts: Buffer[] = [];
  let size = 0;
  const take = (): Buffer => {
    const line = parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts, size);
    parts = [];
    size = 0;
    return line;
  };
  return {
    push(chunk): void {
      for (let start = 0; start < chunk.length; ) {
        const newline = chunk.indexOf(NEWLINE, start);
        const end = newline < 0 ? chunk.length : newline + 1;
        parts.push(chunk.subarray(start, end));
        size += end - start;
        start = end;
        if (size > limit) onOverflow(take());
        else if (newline >= 0) onLine(take());
      }
    },
    flush(): void {
      if (size > 0) onLine(take());
    },
  };
}
