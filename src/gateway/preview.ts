import { compactAs } from "../compact/compact.ts";
import { ContextLedgerError } from "../errors.ts";
import { detectRequest } from "../transcript/requests/detect.ts";
import { readUpTo } from "./body.ts";
import { type Call, refuse } from "./call.ts";
import { openBody } from "./open-body.ts";
import { type Answer, type Reason, reasonFor } from "./report.ts";
import type { Settings } from "./settings.ts";

/** What the gateway would make of a request. Where the path names no route, the format is detected from the body. */
export async function preview(call: Call, settings: Settings): Promise<Answer> {
  const { request, route } = call;
  const unreadable = (reason: Reason): Answer => refuse(call, 400, reason, `The body can't be read (${reason})`);
  if (request.method !== "POST") return refuse(call, 400, "not-a-request", "POST the request to preview as the body");
  const bytes = await readUpTo(request, settings.maxBodyBytes);
  if ("replay" in bytes) return bytes.discard().then(() => unreadable("too-large"));
  const body = await openBody(
    { bytes, contentEncoding: request.headers.get("content-encoding") },
    settings.maxBodyBytes,
  );
  if (typeof body === "string") return unreadable(body);
  if (body.document === undefined) return unreadable("malformed-json");

  try {
    const { value } = body.document;
    const format = route?.format ?? detectRequest(value)?.name;
    if (format === undefined) return unreadable("not-a-request");
    const { status, packet, receipt } = compactAs(format, value, settings.optionsFor(route, value));
    const { tokensBefore, tokensAfter } = receipt;
    return { response: Response.json({ status, packet, receipt }), report: { status, tokensBefore, tokensAfter } };
  } catch (error) {
    const reason = reasonFor(error);
    return error instanceof ContextLedgerError ? refuse(call, 400, reason, error.message) : unreadable(reason);
  }
}
