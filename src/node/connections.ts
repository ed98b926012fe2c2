import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";

interface Connection {
  /** Those of HTTP/1 that have yet to leave whole. */
  answers: number;
  readonly close: () => void;
}

/** A server's open connections, so that it can stop once each has sent the answers that it owes. */
export class Connections {
  readonly #open = new Map<Socket, Connection>();
  #isClosing = false;

  /** @param close For a session of HTTP/2, which waits for its own streams. */
  add(socket: Socket, close = (): void => socket.destroySoon()): void {
    this.#open.set(socket, { answers: 0, close });
    socket.once("close", () => this.#open.delete(socket));
  }

  track(answer: ServerResponse): void {
    const connection = this.#open.get(answer.req.socket);
    if (!connection) return;
    connection.answers++;
    answer.once("close", () => {
      if (--connection.answers === 0 && this.#isClosing) connection.close();
    });
  }

  /** Whether an answer is the last on its connection. */
  endsWith(answer: ServerResponse): boolean {
    return this.#isClosing && this.#open.get(answer.req.socket)?.answers === 1;
  }

  close(): void {
    this.#isClosing = true;
    for (const { answers, close } of this.#open.values()) if (answers === 0) close();
  }
}
