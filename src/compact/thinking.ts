import type { JsonRecord } from "../transcript/json.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";

/** Families that are served in Claude's format. A name that tells nothing may be an alias of a Claude. */
const OTHER_FAMILY = /deepseek|kimi|moonshot|minimax|glm|qwen|mimo/i;

/** Such a model's signed thinking outlasts a rewrite, and some refuse a call that has lost it. */
export function isOtherFamily(model: unknown): boolean {
  return typeof model === "string" && OTHER_FAMILY.test(model);
}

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
