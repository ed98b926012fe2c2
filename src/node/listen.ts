import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { ContextLedgerError } from "../errors.ts";
import { toWebStream } from "./web-stream.ts";

/** Longer than clients and load balancers keep an idle connection, so that it is never closed as they reuse it. */
const KEEP_ALIVE_MS = 125_000;
const IDLE_SWEEP_MS = 100;
const HTTP2_PREFACE = "PRI ";

export interface Handler {
  readonly fetch: (request: Request) => Promise<Response>;
}

export interface Listening {
  readonly url: string;
  /** Takes no more requests, and lets those under way finish. */
  close(): void;
}

type Listener = (incoming: IncomingMessage, outgoing: ServerResponse) => void;

export async function listen(handler: Handler, host: string, port: number): Promise<Listening> {
  const listener: Listener = async (incoming, outgoing) => {
    const request = toRequest(incoming, outgoing);
    const response = request && (await handler.fetch(request).catch(() => new Response(null, { status: 500 })));
    await write(response ?? new Response(null, { status: 400 }), outgoing).catch(() => outgoing.destroy());
  };
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  const closing = new AbortController();
  takeHttp2Too(server, listener, closing.signal);
  await once(server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "the port is in use" : code;
    throw new ContextLedgerError("invalid-option", `Can't listen on ${host}, port ${port}: ${cause}`);
  });
  const bound = server.address() as AddressInfo;
  const address = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;

  function close(): void {
    closing.abort();
    server.close();
    // That ends only the connections that are idle at this moment.
    setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS).unref();
  }
  return { url: `http://${address}:${bound.port}`, close };
}

/** Nothing where it is no valid request. Hono's adapter copies each chunk, and prints a stack trace when a stream breaks. */
function toRequest(incoming: IncomingMessage, outgoing: ServerResponse): Request | undefined {
  const { method, url = "/", rawHeaders } = incoming;
  const hangUp = new AbortController();
  outgoing.once("close", () => outgoing.writableEnded || hangUp.abort());
  const headers = rawHeaders.flatMap((name, at): [string, string][] =>
    at % 2 || name.startsWith(":") ? [] : [[name, rawHeaders[at + 1] ?? ""]],
  );
  const body = method === "GET" || method === "HEAD" ? null : toWebStream(incoming, () => incoming.resume());
  try {
    const { origin } = new URL(`http://${incoming.headers[":authority"] ?? incoming.headers.host ?? "localhost"}`);
    const init = { method, headers, body, signal: hangUp.signal, duplex: "half" };
    const request = new Request(url.startsWith("/") ? origin + url : url, init);
    // A request's signal follows ours only while the request itself is alive.
    outgoing.once("close", () => request);
    return request;
  } catch {
    return undefined;
  }
}

async function write({ status, headers, body }: Response, outgoing: ServerResponse): Promise<void> {
  for (const [name, value] of headers) outgoing.appendHeader(name, value);
  outgoing.writeHead(status);
  const reader = body?.getReader();
  if (!reader) return void outgoing.end();
  if (!headers.has("content-length")) outgoing.flushHeaders();
  let resume: (() => void) | undefined;
  const cancel = (): void =>
    void reader
      .cancel()
      .catch(() => undefined)
      .then(resume);
  outgoing.on("drain", () => resume?.()).once("close", cancel);
  if (outgoing.destroyed) return cancel();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read())
      if (!outgoing.write(chunk.value) && !outgoing.destroyed) await new Promise<void>((resolve) => (resume = resolve));
    outgoing.end();
  } catch (error) {
    outgoing.write("", () => outgoing.destroy(error as Error));
  }
}

/** Amazon's SDK speaks HTTP/2 to Bedrock, even without TLS. */
function takeHttp2Too(server: Server, listener: Listener, closing: AbortSignal): void {
  const [takeHttp1] = server.listeners("connection");
  const undecided = new Set<Socket>();
  const closers = new Set<() => void>();
  closing.addEventListener("abort", () => {
    for (const socket of undecided) socket.destroy();
    for (const close of closers) close();
  });

  async function takeHttp2(socket: Socket): Promise<void> {
    const http2 = (await import("node:http2")).createServer(listener as () => void);
    http2.on("session", (session) => {
      const close = (): void => session.close();
      closers.add(close);
      session.once("close", () => closers.delete(close)).setTimeout(KEEP_ALIVE_MS, close);
    });
    http2.emit("connection", socket);
  }

  server.removeAllListeners("connection").on("connection", (socket: Socket) => {
    const drop = (): void => void socket.destroy();
    undecided.add(socket.setTimeout(KEEP_ALIVE_MS, drop).on("error", drop).once("end", drop));
    socket.once("close", () => undecided.delete(socket));
    socket.once("data", (head: Buffer) => {
      undecided.delete(socket.setTimeout(0).off("timeout", drop).off("end", drop).pause());
      socket.unshift(head);
      if (head.toString("latin1", 0, HTTP2_PREFACE.length) === HTTP2_PREFACE) return void takeHttp2(socket);
      takeHttp1?.call(server, socket);
      socket.resume();
    });
  });
}
