import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import { type Options, optionsSchema, parseWith } from "../../options.ts";
import { ENTRY_KEYS, requestFormats } from "../../transcript/requests/detect.ts";
import type { RequestFormatName } from "../../transcript/transcript.ts";
import { ConversationCache, sharedCache } from "../cache.ts";
import { rehearseAfter } from "../rehearsal.ts";
import { type BytesResult, type Opening, type OpenRequest, openBytes } from "./open-bytes.ts";

export type BytesOptions = Options & Opening;

const bytesSchema = z.extend(optionsSchema, {
  format: z.optional(z.enum(Object.keys(requestFormats) as [RequestFormatName])),
  cache: z.optional(
    z.custom<ConversationCache>((value) => value instanceof ConversationCache, "expected what createCache gives"),
  ),
  caller: z.optional(z.string()),
  maxValues: z.optional(z.int().check(z.positive())),
});

/** A format that was given finds no entries in another's body, which would then pass for a short one. */
function checkFormat({ format, head }: OpenRequest): void {
  const key = head[format.entryKey(head)] === undefined && [...ENTRY_KEYS].find((name) => Array.isArray(head[name]));
  if (key) throw new ContextLedgerError("not-a-request", `The body has "${key}", so its format is not ${format.name}`);
}

/**
 * `compact` for a JSON body in UTF-8. The result is spliced from the input's own bytes, and with a `trigger` the next
 * request of a conversation parses only what is new.
 */
export function compactBytes(body: Uint8Array, options?: BytesOptions): BytesResult {
  if (!ArrayBuffer.isView(body) || body.BYTES_PER_ELEMENT !== 1)
    throw new ContextLedgerError("malformed-input", "compactBytes expects a Uint8Array");
  const { format, cache = sharedCache, caller, maxValues, ...common } = parseWith(bytesSchema, options);
  const { engine, trigger } = common;
  const request = openBytes(body, {
    format,
    caller,
    maxValues,
    engine,
    cache: trigger === undefined ? undefined : cache,
  });
  checkFormat(request);
  const result = request.compact(common);
  rehearseAfter(result.receipt, common);
  return result;
}
