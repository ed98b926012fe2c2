import type { Options } from "../../../src/index.ts";
import type { Library } from "./caches.ts";

// These are functions of their own so that a CPU profile names them.
function parseBody(body: string): unknown {
  return JSON.parse(body);
}

function writeBody(request: unknown): string {
  return JSON.stringify(request);
}

export function jsonAlone(body: string): string {
  return writeBody(parseBody(body));
}

/** What a gateway does with a request. */
export function wholeJob(library: Library, body: string, options: Options): string {
  const { status, request } = library.compact(parseBody(body), options);
  if (status === "cannot-fit") throw new Error("The conversation's last step doesn't fit the benchmark's budget");
  return writeBody(request);
}
