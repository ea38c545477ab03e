const HEADER_BYTES = 5;

/** One byte that names the lane, the payload's length, and the payload. */
export function encodeFrame(lane: number, payload: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(HEADER_BYTES + payload.length);
  frame.writeUInt8(lane);
  frame.writeUInt32BE(payload.length, 1);
  frame.set(payload, HEADER_BYTES);
  return frame;
}

/** Takes chunks that are cut anywhere, and hands on each payload in pieces, as they arrive. */
export function frameDecoder(onPiece: (lane: number, piece: Buffer, last: boolean) => void): (chunk: Buffer) => void {
  const header = Buffer.alloc(HEADER_BYTES);
  let headerBytes = 0;
  let missing = 0;
  return (chunk) => {
    for (let at = 0; at < chunk.length; ) {
      if (missing === 0) {
        const copied = chunk.copy(header, headerBytes, at);
        at += copied;
        headerBytes = (headerBytes + copied) % HEADER_BYTES;
        if (headerBytes === 0) missing = header.readUInt32BE(1);
      } else {
        const piece = chunk.subarray(at, at + missing);
        at += piece.length;
        missing -= piece.length;
        onPiece(header.readUInt8(), piece, missing === 0);
      }
    }
  };
}

/** Drops all that comes before `marker`, such as a login shell's greeting. */
export function after(marker: string, onChunk: (chunk: Buffer) => void): (chunk: Buffer) => void {
  let tail: Buffer | undefined = Buffer.alloc(0);
  return (chunk) => {
    if (!tail) return onChunk(chunk);
    const seen: Buffer = Buffer.concat([tail, chunk]);
    const at = seen.indexOf(marker);
    tail = at < 0 ? seen.subarray(-marker.length) : undefined;
    if (!tail) onChunk(seen.subarray(at + marker.length));
  };
}
