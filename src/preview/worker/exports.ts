import { compact } from "../../compact/compact.ts";
import { requestText } from "../../compact/request-text.ts";
import { ContextLedgerError } from "../../errors.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import type { Settings } from "../settings.ts";
import { libraryOptions } from "./encoding.ts";
import { historyAt, promptFor, type Run } from "./run.ts";

export type ExportName = "packet" | "request" | "prompt" | "receipt" | "options";

function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function compactedRequest(transcript: Transcript, { options, cut }: Settings): string {
  const { request, receipt } = compact(historyAt(transcript, cut), libraryOptions(options));
  if (!receipt.shortfall) return `${requestText(transcript, request)}\n`;
  throw new ContextLedgerError(
    "invalid-option",
    `The request needs ${receipt.shortfall.neededTokens} tokens and the budget is ${receipt.budget}`,
  );
}

/** The text of a file that the reader can take away. */
export function exportText(transcript: Transcript, settings: Settings, shown: () => Run, name: ExportName): string {
  switch (name) {
    case "packet":
      return `${shown().text}\n`;
    case "request":
      return compactedRequest(transcript, settings);
    case "prompt":
      return promptFor(transcript, settings)?.text ?? "";
    case "receipt":
      return toJson(shown().receipt);
    case "options":
      return toJson(settings.options);
  }
}
