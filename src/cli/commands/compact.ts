import type { Command } from "commander";
import type { CompactResult } from "../../compact/compact.ts";
import { ContextLedgerError } from "../../errors.ts";
import { addOptionFlags, resolveOptions } from "../config.ts";
import { figure, jsonIndent, note, noteWarnings, print, printJsonText } from "../terminal.ts";

const CANNOT_FIT_EXIT_CODE = 2;

function statusNote({ status, receipt }: CompactResult): string {
  const { shortfall } = receipt;
  const [before, budget] = [figure(receipt.tokensBefore), figure(receipt.budget)];
  if (status === "compacted") return `compacted: ${before} → ${figure(receipt.tokensAfter)} tokens (budget ${budget})`;
  if (shortfall === undefined) return `unchanged: ${before} tokens`;
  const cause =
    shortfall.cause === "system-and-tools"
      ? `the system prompt and tools alone take ${figure(shortfall.systemAndToolsTokens)}`
      : "the newest step can't be cut further";
  return `cannot-fit: the request needs ${figure(shortfall.neededTokens)} tokens and the budget is ${budget}; ${cause}`;
}

async function printRequest(file: string, flags: { json?: boolean }, command: Command): Promise<void> {
  const options = await resolveOptions(command);
  const { readLogWith } = await import("../../node/read-log.ts");
  const { parseExactly, writeExactly } = await import("../../transcript/exact-json.ts");
  const transcript = await readLogWith(parseExactly, file);
  if (transcript.request === undefined) {
    throw new ContextLedgerError(
      "not-a-request",
      `compact rewrites a request, and this is a log (${transcript.format}). Use "context-ledger packet" for a log`,
    );
  }
  const { compact } = await import("../../compact/compact.ts");
  const result = compact(transcript.request, options);
  noteWarnings([...transcript.warnings, ...result.receipt.warnings]);

  const { requestText } = await import("../../compact/request-text.ts");
  if (flags.json) printJsonText(writeExactly(result, jsonIndent()));
  else print(requestText(transcript, result.request, jsonIndent()));
  note(statusNote(result));
  if (result.status === "cannot-fit") process.exitCode = CANNOT_FIT_EXIT_CODE;
}

export function addCompactCommand(program: Command): void {
  const command = program
    .command("compact")
    .description("Rewrite a request to fit a budget, and print it in the same format")
    .argument("<file>", "A request body or a message array, gzipped or not; - is standard input")
    .option("--json", "Print the status, the request, the packet and the receipt as JSON");
  addOptionFlags(command).action(printRequest);
}
