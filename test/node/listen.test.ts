import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { listen } from "../../src/node/listen.ts";

it("leaves a body that nobody reads yet in the socket", async () => {
  const { url, close } = await listen(() => new Promise(() => {}), "127.0.0.1", 0);
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  onTestFinished(() => {
    socket.destroy();
    close();
  });
  const body = Buffer.alloc(64 * 2 ** 20);
  // In one write, so that the first read already fills the request's buffer.
  socket.write(
    Buffer.concat([Buffer.from(`POST / HTTP/1.1\r\nhost: x\r\ncontent-length: ${body.length}\r\n\r\n`), body]),
  );
  expect(await Promise.race([once(socket, "drain").then(() => "taken"), setTimeout(1500, "left")])).toBe("left");
});
