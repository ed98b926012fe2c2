import type { OutgoingHttpHeaders } from "node:http";
import { appendHeader, type HeaderMap, linesOf } from "../http/header-map.ts";

/** From names and values in turn, less HTTP/2's pseudo-headers. */
export function fromRawHeaders(raw: readonly string[]): HeaderMap {
  const headers: HeaderMap = new Map();
  for (let at = 0; at < raw.length; at += 2) {
    const name = raw[at] as string;
    if (!name.startsWith(":")) appendHeader(headers, name, raw[at + 1] as string);
  }
  return headers;
}

export function toOutgoingHeaders(headers: HeaderMap): OutgoingHttpHeaders {
  const outgoing: OutgoingHttpHeaders = Object.create(null);
  for (const [name, value] of headers) outgoing[name] = name === "set-cookie" ? linesOf(value) : value;
  return outgoing;
}
