import { type OpenRequest, openBytes } from "../compact/bytes/open-bytes.ts";
import { responseWith } from "../http/message.ts";
import type { RequestFormatName } from "../transcript/transcript.ts";
import { readUpTo } from "./body.ts";
import { type Call, refuse } from "./call.ts";
import { callerOf } from "./credentials.ts";
import { decompress } from "./decompress.ts";
import type { Instance } from "./instance.ts";
import type { Lease } from "./memory.ts";
import { coverFor, unpackWithRoom } from "./packed.ts";
import { type Answer, type Reason, reasonFor } from "./report.ts";

const JSON_TYPE = { "content-type": "application/json" };

/** What the gateway would make of a request. Where the path names no route, the format is detected from the body. */
export async function preview(call: Call, instance: Instance): Promise<Answer> {
  if (call.request.method !== "POST")
    return refuse(call, 400, "not-a-request", "POST the request to preview as the body");
  const lease = instance.memory.lease(call.request.signal);
  const answer = await previewWithin(lease, call, instance).catch(reasonFor).finally(lease.release);
  if (typeof answer !== "string") return answer;
  return refuse(call, answer === "busy" ? 503 : 400, answer, `The body can't be previewed (${answer})`);
}

async function previewWithin(lease: Lease, call: Call, instance: Instance): Promise<Answer | Reason> {
  const { request, upstream } = call;
  const { settings, lessons, prepare } = instance;
  const { maxBodyBytes: mostBytes } = settings;
  const contentEncoding = request.headers.get("content-encoding");
  const packed = await readUpTo(request, mostBytes, coverFor(lease, contentEncoding));
  if ("replay" in packed) return packed.discard().then(() => (packed.size > mostBytes ? "too-large" : "busy"));
  const bytes = contentEncoding
    ? await unpackWithRoom(lease, instance.memory, {
        payload: { bytes: packed, contentEncoding },
        mostBytes,
        within: (roomBytes) => decompress(packed, contentEncoding, mostBytes, roomBytes),
        overflows: (result) => result === "too-large",
      })
    : packed;
  if (bytes === undefined) return "busy";
  if (typeof bytes === "string") return bytes;
  lease.hold(bytes.length);
  const opened = call.route ? undefined : openBytes(bytes, { maxValues: settings.maxValues });
  const format = (call.route?.format ?? opened?.format.name) as RequestFormatName;
  if (format === "ai-sdk") {
    const { status, packet, receipt } = (opened as OpenRequest).compact(settings.optionsFor(undefined));
    return { response: responseWith(JSON.stringify({ status, packet, receipt }), JSON_TYPE), report: { status } };
  }

  const route = { ...call.route, format, provider: call.provider, asks: "preview" } as const;
  const caller = await callerOf(request, upstream?.name);
  const prepared = await prepare({ original: { bytes }, route, caller, lessons, said: [], rounds: 0 });
  if ("size" in prepared) return "too-large";
  const { payload, report, facts } = prepared;
  return facts ? { response: responseWith(payload.bytes, JSON_TYPE), report } : (report.reason ?? "not-a-request");
}
