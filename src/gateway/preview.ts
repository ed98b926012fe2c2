import { compactAs } from "../compact/compact.ts";
import { ContextLedgerError } from "../errors.ts";
import { detectRequest } from "../transcript/requests/detect.ts";
import { readUpTo } from "./body.ts";
import { openBody } from "./open-body.ts";
import { optionsFor, reasonFor } from "./prepare.ts";
import { providerError } from "./provider-errors.ts";
import type { Answer, Reason } from "./report.ts";
import type { Provider, Route } from "./routes.ts";
import type { Settings } from "./settings.ts";

/** What the gateway would make of a request. Without a route, the format is detected from the body. */
export async function preview(
  request: Request,
  route: Route | undefined,
  provider: Provider,
  settings: Settings,
): Promise<Answer> {
  const refuse = (reason: Reason, message = `The body can't be read (${reason})`): Answer => ({
    response: providerError(provider, 400, message),
    report: { status: "refused", reason },
  });
  const bytes = await readUpTo(request.body, settings.maxBodyBytes);
  if ("replay" in bytes) return bytes.discard().then(() => refuse("too-large"));
  const body = openBody({ bytes, contentEncoding: request.headers.get("content-encoding") }, settings.maxBodyBytes);
  if (typeof body === "string") return refuse(body);
  if (body.document === undefined) return refuse("malformed-json");

  try {
    const { value } = body.document;
    const format = route?.format ?? detectRequest(value)?.name;
    if (format === undefined) return refuse("not-a-request");
    const options = optionsFor(route?.model, value, settings, false);
    const { status, packet, receipt } = compactAs(format, value, options);
    const { tokensBefore, tokensAfter } = receipt;
    return { response: Response.json({ status, packet, receipt }), report: { status, tokensBefore, tokensAfter } };
  } catch (error) {
    return refuse(reasonFor(error), error instanceof ContextLedgerError ? error.message : undefined);
  }
}
