import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BOOTSTRAP } from "../../runtime/executors/remote/bootstrap.js";
import { Channel } from "../../runtime/executors/remote/channel.js";
import { after, encodeFrame, frameDecoder } from "../../runtime/executors/remote/frames.js";

type Note = { type: "note" | "stop"; text?: string };

function pair() {
  const [there, back] = [new PassThrough(), new PassThrough()];
  return { near: new Channel<Note, Note>(back, there), far: new Channel<Note, Note>(there, back), there };
}

test("frames come through noise and any cutting of the stream", () => {
  const frames = fc.array(fc.tuple(fc.nat(8), fc.uint8Array({ minLength: 1 })));
  const cuts = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1 });
  const property = fc.property(
    fc.constantFrom("", "hello\n", "<mar", "<mark<mark"),
    frames,
    cuts,
    (noise, sent, sizes) => {
      const bytes = Buffer.concat([Buffer.from(`${noise}<mark>`), ...sent.map((frame) => encodeFrame(...frame))]);
      const received: [number, Uint8Array][] = [];
      const pieces: Buffer[] = [];
      const take = after(
        "<mark>",
        frameDecoder((lane, piece, last) => {
          pieces.push(piece);
          if (last) received.push([lane, new Uint8Array(Buffer.concat(pieces.splice(0)))]);
        }),
      );
      for (let at = 0, turn = 0; at < bytes.length; turn++) {
        const from = at;
        at += sizes[turn % sizes.length]!;
        take(bytes.subarray(from, at));
      }
      expect(received).toEqual(sent);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("[G14] a stream that nobody reads holds up its writer, but not a message, and loses nothing", async () => {
  const { near, far } = pair();
  const outlet = near.outlet(1);
  const megabytes = Array.from({ length: 12 }, (_, index) => Buffer.alloc(2 ** 20, index));
  for (const megabyte of megabytes) outlet.write(megabyte);
  outlet.end();
  near.send({ type: "stop" });

  expect(await far.receive("stop")).toEqual({ type: "stop" });
  expect(far.inlet(1).readableLength).toBe(4 * 2 ** 20);
  expect((await buffer(far.inlet(1))).equals(Buffer.concat(megabytes))).toBe(true);
});

test("messages wait for their reader, in order, even past the end of the connection", async () => {
  const { near, far, there } = pair();
  near.send({ type: "note", text: "first" });
  near.send({ type: "note", text: "zwölf" });
  there.end();
  await far.closed;

  expect((await far.receive("note"))?.text).toBe("first");
  expect((await far.receive("note"))?.text).toBe("zwölf");
  expect(await far.receive("note")).toBeUndefined();
  expect(await buffer(far.inlet(2))).toHaveLength(0);
});

test("stray text in the middle of a connection closes it, and is not passed on as data", async () => {
  const { near, far, there } = pair();
  const data = buffer(far.inlet(1));
  near.send({ type: "note" });
  there.write("a background job is done\n");
  await far.closed;
  expect(await data).toHaveLength(0);
});

test("the bootstrap has no character that a login shell treats specially between single quotes", () => {
  expect(BOOTSTRAP).not.toMatch(/['\\!\n]/);
});
