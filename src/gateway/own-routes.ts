import { type Body, responseWith } from "../http/message.ts";
import { fromStream } from "../http/web.ts";
import { type Call, refuse } from "./call.ts";
import { findToken } from "./credentials.ts";
import type { Instance } from "./instance.ts";
import type { FogRows } from "./options.ts";
import { preview } from "./preview.ts";
import { type Answer, PASSED } from "./report.ts";
import type { OwnRoute } from "./routes.ts";
import type { Meter } from "./savings/meter.ts";
import { prometheusText } from "./savings/metrics.ts";
import { PAGE_POLICY, reportPage } from "./savings/page.ts";

export interface Site {
  readonly instance: Instance;
  readonly meter: Meter;
  readonly token?: string;
  readonly fogRows?: FogRows;
}

function document(body: string | Body | null, type: string, more?: Record<string, string>): Answer {
  const headers = { "content-type": type, "cache-control": "no-store", ...more };
  return { response: responseWith(body, headers), report: PASSED };
}

async function readFogLedger(call: Call, { fogRows, token }: Site): Promise<Answer> {
  if (fogRows === undefined) return refuse(call, 404, "not-found", "This gateway serves no fog ledger");
  if (token === undefined)
    return refuse(call, 401, "unauthorized", "The fog ledger is served only by a gateway that has a token");
  try {
    const rows = await fogRows();
    return document(typeof rows === "string" ? rows : fromStream(rows), "application/jsonl");
  } catch {
    return refuse(call, 500, "internal-error", "The fog ledger can't be read");
  }
}

const HANDLERS: Record<OwnRoute, (call: Call, site: Site) => Promise<Answer>> = {
  health: async () => document('{"status":"ok"}', "application/json"),
  preview: (call, { instance }) => preview(call, instance),
  fog: readFogLedger,
  metrics: async (_call, { meter, instance }) =>
    document(prometheusText(meter.read(), instance.memory.heldBytes), "text/plain; version=0.0.4; charset=utf-8"),
  page: async (_call, { meter }) =>
    document(reportPage(meter.read().rows, { live: true }), "text/html; charset=utf-8", {
      "content-security-policy": PAGE_POLICY,
    }),
};

/** Nothing where the call is for an upstream. */
export async function answerOwn(call: Call, site: Site): Promise<Answer | undefined> {
  if (!Object.hasOwn(HANDLERS, call.name)) return undefined;
  if (call.name === "health" || !site.token || findToken(call, site.token, true))
    return HANDLERS[call.name as OwnRoute](call, site);
  const refusal = refuse(call, 401, "unauthorized", "The context-ledger gateway needs its token");
  refusal.response.headers.set("www-authenticate", 'Basic realm="context-ledger: any name, and the token as password"');
  return refusal;
}
