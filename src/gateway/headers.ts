import type { HeaderMap } from "../http/header-map.ts";
import type { Body, HttpResponse } from "../http/message.ts";
import { IS_WORKERD } from "../runtime.ts";
import type { Payload } from "./payload.ts";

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

function without(given: HeaderMap, names: readonly string[]): HeaderMap {
  const headers = new Map(given);
  for (const name of names) headers.delete(name);
  return headers;
}

function endToEnd(headers: HeaderMap, alsoDropped: readonly string[]): HeaderMap {
  const named = (headers.get("connection") ?? "").split(",").map((name) => name.trim().toLowerCase());
  return without(headers, HOP_BY_HOP.concat(named, alsoDropped));
}

export function upstreamHeaders(fromClient: HeaderMap): HeaderMap {
  const headers = endToEnd(fromClient, [...ROUTING, "expect"]);
  // A compressor holds a stream's events back, and its work would only be undone here.
  headers.set("accept-encoding", "identity");
  return headers;
}

export function forClient(fromUpstream: HttpResponse): HttpResponse {
  const { headers, body } = fromUpstream;
  const wasDecoded = body !== null && DECODED_BY_FETCH.test(headers.get("content-encoding") ?? "");
  const untrue = wasDecoded ? ["content-encoding", "content-length", ...DIGESTS] : [];
  return { ...fromUpstream, headers: endToEnd(headers, untrue) };
}

/** For an answer that may be framed anew. */
export function withoutHopByHop(response: HttpResponse): HttpResponse {
  return { ...response, headers: endToEnd(response.headers, []) };
}

/** The client's headers, made true of the body that is sent. */
export function headersForBody(fromClient: HeaderMap, { bytes, isRewritten }: Payload): HeaderMap {
  const headers = without(fromClient, isRewritten ? ["content-encoding", ...DIGESTS] : []);
  headers.delete("transfer-encoding");
  headers.set("content-length", String(bytes.length));
  return headers;
}

export function withNewBody(response: HttpResponse, body: Body): HttpResponse {
  return { ...response, headers: endToEnd(response.headers, ["content-length", ...DIGESTS]), body };
}
