import type { CompactResult } from "../compact/compact.ts";
import { compactAs } from "../compact/compact.ts";
import { asRecord } from "../transcript/json.ts";
import { requestFormats } from "../transcript/requests/detect.ts";
import { asksForSummary, ceilingOf } from "./headroom.ts";
import { type OpenBody, openBody, type Payload, payloadOf } from "./open-body.ts";
import { type Reason, type Report, reasonFor, since } from "./report.ts";
import type { Route } from "./routes.ts";
import type { Settings } from "./settings.ts";

/** What goes upstream. It holds bytes alone, so the parsed request is freed while the model thinks. */
export interface Prepared {
  readonly payload: Payload;
  readonly report: Report;
}

export interface TooLarge {
  readonly size: number;
}

/** Whatever goes wrong, the original goes on with the reason. */
export async function prepare(original: Payload, route: Route, settings: Settings): Promise<Prepared | TooLarge> {
  const started = performance.now();
  const failed = (reason: Reason): Prepared => ({ payload: original, report: { status: "failed", reason } });
  const ceiling = ceilingOf(settings.maxBodyBytes);
  const body = await openBody(original, ceiling);
  if (body === "too-large") return { size: ceiling + 1 };
  const opened = typeof body === "string" ? { size: original.bytes.length } : body;
  if (isTooLarge(opened, route, settings)) return { size: opened.size };
  if (typeof body === "string") return failed(body);
  if (body.document === undefined) return failed("malformed-json");

  try {
    const request = body.document.value;
    const conversation = conversationIn(request, route);
    if (conversation === undefined) return { payload: original, report: { status: "passed" } };
    if (typeof conversation !== "string" && !Array.isArray(conversation)) return failed("malformed-input");
    // Only a compaction that a model will see belongs in the fog ledger.
    const fog = settings.shadow || route.countsOnly ? {} : settings.fog;
    const result = compactAs(route.format, request, { ...settings.optionsFor(route, request), ...fog });
    const rewrites = result.status === "compacted" && !settings.shadow;
    const payload = rewrites ? payloadOf(body.document, result.request) : original;
    const sizes = { bytesBefore: original.bytes.length, bytesAfter: payload.bytes.length };
    return { payload, report: { ...reportOn(result, settings.shadow), ...sizes, compactMs: since(started) } };
  } catch (error) {
    return failed(reasonFor(error));
  }
}

function conversationIn(request: unknown, { format }: Route): unknown {
  return requestFormats[format].entryKeys.map((key) => asRecord(request)[key]).find((value) => value !== undefined);
}

function isTooLarge({ size, document }: OpenBody, { format }: Route, { maxBodyBytes }: Settings): boolean {
  try {
    return size > maxBodyBytes && !asksForSummary(format, document?.value);
  } catch {
    return true;
  }
}

function reportOn({ status, receipt }: CompactResult, shadow: boolean): Report {
  const { tokensBefore, tokensAfter, movedCut, shortfall, warnings } = receipt;
  const counts = { tokensBefore, tokensAfter, movedCut };
  if (shadow) return { status: "shadow", reason: status, ...counts };
  const hidden = warnings.some(({ code }) => code === "hidden-history");
  return { status, reason: hidden ? "hidden-history" : shortfall?.cause, ...counts };
}
