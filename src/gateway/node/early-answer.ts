import type { Socket } from "node:net";

type Written = (error?: Error | null) => void;

const prepared = new WeakSet<Socket>();

/**
 * A server that refuses a request may answer and close before it has the whole body. Node would destroy the socket at
 * the next write, with that answer unread (nodejs/node#54366), so a write's failure is held back until reading ends.
 */
export function hearEarlyAnswer(socket: Socket): void {
  if (prepared.has(socket)) return;
  prepared.add(socket);
  const onceRead =
    (done: Written): Written =>
    (error) =>
      error && socket.readable ? void socket.once("end", () => done(error)) : done(error);
  const { _write, _writev } = socket;
  socket._write = (chunk, encoding, done) => _write.call(socket, chunk, encoding, onceRead(done));
  socket._writev = (chunks, done) => _writev?.call(socket, chunks, onceRead(done));
}
