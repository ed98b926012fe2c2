import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { type AddressInfo, Server as NetServer, type Socket } from "node:net";
import { ContextLedgerError } from "../errors.ts";
import { emptyResponse, type Handler, type HttpRequest, type HttpResponse, reasonPhraseOf } from "../http/message.ts";
import { Connections } from "./connections.ts";
import { fromRawHeaders, toOutgoingHeaders } from "./raw-headers.ts";
import { pour, ReadableChunks } from "./streams.ts";

/** Longer than clients and load balancers keep an idle connection, so that it is never closed as they reuse it. */
const KEEP_ALIVE_MS = 125_000;
/** Node would cut off an upload after five minutes. This lets 32 MB through at the least rate that keeps its room. */
const UPLOAD_MS = 2 * 60 * 60_000;
const HTTP2_PREFACE = "PRI ";
/** The fetch API forbids these too. An upstream's answer to them would show the client a key that we had added. */
const ECHOING_METHOD = /^TRAC[EK]$/i;

export interface Listening {
  readonly url: string;
  /** Takes no more requests, and lets those under way finish. */
  close(): void;
}

type Listener = (incoming: IncomingMessage, outgoing: ServerResponse) => void;

export async function listen(handle: Handler, host: string, port: number): Promise<Listening> {
  const connections = new Connections();
  const listener: Listener = async (incoming, outgoing) => {
    connections.track(outgoing);
    const request = requestOf(incoming, outgoing);
    const response = request ? await handle(request).catch(() => emptyResponse(500)) : emptyResponse(400);
    if (connections.endsWith(outgoing)) outgoing.shouldKeepAlive = false;
    await write(response, outgoing).catch(() => outgoing.destroy());
  };
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: UPLOAD_MS }, listener);
  takeHttp2Too(server, listener, connections);
  await once(server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "the port is in use" : code;
    throw new ContextLedgerError("invalid-option", `Can't listen on ${host}, port ${port}: ${cause}`);
  });
  const bound = server.address() as AddressInfo;
  const address = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;

  function close(): void {
    // The HTTP server's own `close` would cut off an answer that a slow client is still reading.
    NetServer.prototype.close.call(server);
    connections.close();
  }
  return { url: `http://${address}:${bound.port}`, close };
}

/** Nothing where it is no valid request. */
function requestOf(incoming: IncomingMessage, outgoing: ServerResponse): HttpRequest | undefined {
  const { method = "GET", rawHeaders } = incoming;
  const url = urlOf(incoming);
  if (url === undefined || ECHOING_METHOD.test(method)) return undefined;
  const hangUp = new AbortController();
  const abortUnlessEnded = (): void => void (outgoing.writableEnded || hangUp.abort());
  outgoing.once("close", abortUnlessEnded);
  // The answer to a pipelined request has no socket until its turn, and so wouldn't hear it close.
  if (!outgoing.socket) {
    incoming.socket.once("close", abortUnlessEnded);
    outgoing.once("socket", (socket: Socket) => socket.off("close", abortUnlessEnded));
  }
  const body = method === "GET" || method === "HEAD" ? null : new ReadableChunks(incoming, () => incoming.resume());
  return { method, url, headers: fromRawHeaders(rawHeaders), body, signal: hangUp.signal };
}

function urlOf({ url = "/", headers }: IncomingMessage): string | undefined {
  try {
    const { origin } = new URL(`http://${headers[":authority"] ?? headers.host ?? "localhost"}`);
    return new URL(url.startsWith("/") ? origin + url : url).href;
  } catch {
    return undefined;
  }
}

async function write(response: HttpResponse, outgoing: ServerResponse): Promise<void> {
  const { status, headers, body } = response;
  // HTTP/2 has no status text, and Node warns where one is set.
  if (outgoing.req.httpVersionMajor === 1) outgoing.statusMessage = reasonPhraseOf(response) ?? "";
  outgoing.writeHead(status, toOutgoingHeaders(headers));
  if (body === null || body instanceof Uint8Array) return void outgoing.end(body ?? undefined);
  // This sends the headers now. `flushHeaders` would encode their bytes again, as UTF-8.
  if (!headers.has("content-length")) outgoing.write(new Uint8Array());
  await pour(body, outgoing);
}

/** Amazon's SDK speaks HTTP/2 to Bedrock, even without TLS. */
function takeHttp2Too(server: Server, listener: Listener, connections: Connections): void {
  const [takeHttp1] = server.listeners("connection");

  async function takeHttp2(socket: Socket): Promise<void> {
    // The server of HTTP/1 made the socket. Left half open, it would never tell the session that the client has gone.
    socket.allowHalfOpen = false;
    const http2 = (await import("node:http2")).createServer(listener as () => void);
    http2.on("session", (session) => {
      const close = (): void => session.close();
      connections.add(socket, close);
      session.setTimeout(KEEP_ALIVE_MS, close);
    });
    http2.emit("connection", socket);
  }

  server.removeAllListeners("connection").on("connection", (socket: Socket) => {
    const drop = (): void => void socket.destroy();
    connections.add(socket.setTimeout(KEEP_ALIVE_MS, drop).on("error", drop).once("end", drop));
    socket.once("data", (head: Buffer) => {
      socket.setTimeout(0).off("timeout", drop).off("end", drop);
      if (head.toString("latin1", 0, HTTP2_PREFACE.length) === HTTP2_PREFACE) {
        socket.pause().unshift(head);
        return void takeHttp2(socket);
      }
      // Or else the stream would ask for more once a full request had paused it, and never be paused again.
      socket.read(0);
      takeHttp1?.call(server, socket);
      socket.emit("data", head);
    });
  });
}
