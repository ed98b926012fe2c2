import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { ContextLedgerError } from "../errors.ts";

/** Longer than clients and load balancers keep an idle connection, so that it is never closed as they reuse it. */
const KEEP_ALIVE_MS = 125_000;
const IDLE_SWEEP_MS = 100;

export interface Handler {
  readonly fetch: (request: Request) => Promise<Response>;
}

export interface Listening {
  readonly url: string;
  /** Takes no more requests, and lets those under way finish. */
  close(): void;
}

export async function listen(handler: Handler, host: string, port: number): Promise<Listening> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, getRequestListener(handler.fetch));
  await once(server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "the port is in use" : code;
    throw new ContextLedgerError("invalid-option", `Can't listen on ${host}, port ${port}: ${cause}`);
  });
  const bound = server.address() as AddressInfo;
  const address = bound.family === "IPv6" ? `[${bound.address}]` : bound.address;
  return { url: `http://${address}:${bound.port}`, close: () => drain(server) };
}

/** `close` ends only the connections that are idle at that moment. */
function drain(server: Server): void {
  server.close();
  setInterval(() => server.closeIdleConnections(), IDLE_SWEEP_MS).unref();
}
