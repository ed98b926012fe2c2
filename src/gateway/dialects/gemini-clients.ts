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

/** A broken stream rejects a second promise of the SDK's, which LangChain leaves unhandled. That ends the process. */
export const oldGeminiSdk: Dialect = { ...gemini, startsLate: true };
