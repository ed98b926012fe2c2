import type { JsonRecord } from "../transcript/json.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";

/** The request with no thinking that is bound to its prefix, for a retry. It is the input where there is none. */
export function stripThinking(name: RequestFormatName, request: unknown): unknown {
  const format = requestFormats[name];
  const entries = format.entries(request);
  const stripped: JsonRecord[] = [];
  for (const entry of entries) {
    const left = format.withoutThinking ? format.withoutThinking(entry, stripped.at(-1)) : entry;
    if (left) stripped.push(left);
  }
  return entries.every((entry, at) => entry === stripped[at]) ? request : format.withEntries(request, stripped);
}
