import { asString, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { marksIn } from "../recall/mark.ts";
import type { Dialect } from "./dialect.ts";
import { gemini, splicer } from "./gemini.ts";

/** It drops a thought, and a part with no key of its own beside the signature. */
export const geminiCli: Dialect = {
  ...gemini,
  writeCarrier: (thoughtSignature) => ({ thoughtSignature, contextLedger: true }),
};

/** It runs streamed thoughts together and keeps their last signature, so each mark brings the answer's earlier ones. */
export const aiSdkGemini: Dialect = {
  ...gemini,
  splicer: (turn) =>
    splicer(turn, (added) =>
      turn.gaveUp ? added : gemini.writeCarrier(turn.pieces.map(gemini.carrierOf).flatMap(marksIn).join("")),
    ),
};

/**
 * Both pass over `error`. The SDK's `text()` throws on three finish reasons, of which this one misleads least.
 * LangChain reads none of them, but throws on a part that is no object, and quotes it.
 */
function errorForOldSdk(message: string): JsonRecord {
  const candidate = { content: { role: "model", parts: [message] }, finishReason: "LANGUAGE", finishMessage: message };
  return { ...gemini.errorEvent(message, "api_error"), candidates: [candidate] };
}

/** A broken stream rejects a second promise of the SDK's, which LangChain leaves unhandled. That ends the process. */
export const oldGeminiSdk: Dialect = {
  ...gemini,
  splicer(turn) {
    const splice = splicer(turn);
    return (event) =>
      turn.hasRecalled && isRecord(event.error)
        ? [{ ...errorForOldSdk(asString(event.error.message) ?? "The upstream failed"), ...event }]
        : splice(event);
  },
  errorEvent: errorForOldSdk,
  breaksOff: "never",
};
