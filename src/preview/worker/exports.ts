import { compact } from "../../compact/compact.ts";
import { ContextLedgerError } from "../../errors.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import type { Settings } from "../settings.ts";
import { historyAt, promptFor, run } from "./run.ts";

export type ExportName = "packet" | "request" | "prompt" | "receipt" | "options";

function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function compactedRequest(transcript: Transcript, { options, cut }: Settings): unknown {
  const { request, receipt } = compact(historyAt(transcript, cut), options);
  if (!receipt.shortfall) return request;
  throw new ContextLedgerError(
    "invalid-option",
    `The request needs ${receipt.shortfall.neededTokens} tokens and the budget is ${receipt.budget}`,
  );
}

/** The text of a file that the reader can take away. */
export function exportText(transcript: Transcript, settings: Settings, name: ExportName): string {
  switch (name) {
    case "packet":
      return `${run(transcript, settings).text}\n`;
    case "request":
      return toJson(compactedRequest(transcript, settings));
    case "prompt":
      return promptFor(transcript, settings)?.text ?? "";
    case "receipt":
      return toJson(run(transcript, settings).receipt);
    case "options":
      return toJson(settings.options);
  }
}
