import type { Payload } from "./payload.ts";
import { IS_WORKERD } from "./runtime.ts";

/** These describe one connection, so a proxy never passes them on (RFC 9110, section 7.6.1). */
const HOP_BY_HOP = [
  "connection",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
];
/** A router in front of the upstream may choose a host or a path by these. */
const ROUTING = ["host", "forwarded", "x-forwarded-host", "x-original-url", "x-rewrite-url"];
/** These are true of one sequence of bytes only. */
const DIGESTS = ["content-md5", "content-digest", "repr-digest", "digest"];

/** What `fetch` undoes by itself, while it leaves the header in place. */
const DECODED_BY_FETCH = IS_WORKERD ? /^(?:gzip|br)$/ : /^(?:(?:x-)?gzip|deflate|br)$/i;

function endToEnd(headers: Headers, alsoDropped: readonly string[] = []): Headers {
  const named = (headers.get("connection") ?? "").split(",").map((name) => name.trim().toLowerCase());
  const dropped = new Set([...HOP_BY_HOP, ...named, ...alsoDropped]);
  return new Headers([...headers].filter(([name]) => !dropped.has(name)));
}

export function upstreamHeaders(fromClient: Headers): Headers {
  const headers = endToEnd(fromClient, [...ROUTING, "expect"]);
  // A compressor holds a stream's events back, and its work would only be undone here.
  headers.set("accept-encoding", "identity");
  return headers;
}

export function clientHeaders({ headers, body }: Response): Headers {
  const wasDecoded = body !== null && DECODED_BY_FETCH.test(headers.get("content-encoding") ?? "");
  return endToEnd(headers, wasDecoded ? ["content-encoding", "content-length", ...DIGESTS] : []);
}

/** The client's headers, made true of the body that is sent. */
export function headersForBody(fromClient: Headers, { bytes, isRewritten }: Payload): Headers {
  const headers = new Headers(fromClient);
  if (isRewritten) for (const name of ["content-encoding", ...DIGESTS]) headers.delete(name);
  headers.delete("transfer-encoding");
  headers.set("content-length", String(bytes.length));
  return headers;
}

export function headersForNewBody({ status, statusText, headers }: Response): ResponseInit {
  return { status, statusText, headers: endToEnd(headers, ["content-length", ...DIGESTS]) };
}
