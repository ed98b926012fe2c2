import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Seen {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}

type Handler = (response: ServerResponse, seen: Seen) => unknown;

const sayOk: Handler = (response) => response.writeHead(200, { "content-type": "application/json" }).end("{}");

/** A loopback server that takes any request, for tests of what goes over the wire. */
export async function startUpstream() {
  const seen: Seen[] = [];
  let handler = sayOk;
  const server = createServer(async (incoming, response) => {
    const { method = "", url: path = "", headers } = incoming;
    const entry = { method, path, headers, bytes: await buffer(incoming) };
    seen.push(entry);
    await handler(response, entry);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    last: () => seen.at(-1) as Seen,
    /** Forgets what it has seen, and answers this way from now on. */
    reset(next = sayOk) {
      seen.length = 0;
      handler = next;
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export interface RawOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
}

/** Unlike `fetch`, it sends the path and the headers as they are given, and decodes nothing. */
export function open(origin: string, path: string, { body, method = body ? "POST" : "GET", headers }: RawOptions = {}) {
  const { hostname, port } = new URL(origin);
  return request({ hostname, port, path, method, headers, agent: false }).end(body);
}

export async function raw(origin: string, path: string, options?: RawOptions) {
  const [response] = await once(open(origin, path, options), "response");
  const bytes = await buffer(response);
  const { statusCode: status, statusMessage: statusText, headers } = response;
  return { status, statusText, headers, bytes, json: () => JSON.parse(String(bytes)) };
}
