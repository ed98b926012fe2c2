import { statSync } from "node:fs";
import type { Command } from "commander";
import * as z from "zod/mini";
import { ContextLedgerError } from "../../errors.ts";
import { option } from "../../options.ts";
import { printable } from "../../printable.ts";
import { addOptionFlags, resolveOptions } from "../config.ts";
import { addFlags, readFlags } from "../flags.ts";
import { FILE_HELP, resolveLogPath } from "../input.ts";
import { note, noteWarnings, print, printJson } from "../terminal.ts";

const pagingSchema = z.strictObject({
  page: option(z.int().check(z.positive()), "Which page of a long text, or of the results, to show"),
  limit: option(z.int().check(z.positive()), "Most search results on a page"),
});

const LOG_NAME = /^(?:\S+\.(?:jsonl|gz)|session:[\w-]{8,}|opencode:ses_\w+)$/;

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A mistyped log's name must give an error, not a search of some other log. */
function splitArguments([first = "", ...rest]: readonly string[]): { file?: string; words: string } {
  const namesLog = first === "-" || LOG_NAME.test(first);
  const namesFile = namesLog || (rest.length > 0 && (first.endsWith(".json") || isFile(first)));
  const words = (namesFile ? rest : [first, ...rest]).join(" ");
  if (words.trim() === "") throw new ContextLedgerError("invalid-option", "Give a pointer, or words to search for");
  return namesFile ? { file: first, words } : { words };
}

async function printHits(_first: unknown, _rest: unknown, flags: { json?: boolean }, command: Command): Promise<void> {
  const { file, words } = splitArguments(command.args);
  const options = { ...(await resolveOptions(command)), ...readFlags(command, pagingSchema) };
  const { readChain } = await import("../../hosts/logs/chain.ts");
  const transcript = await readChain(await resolveLogPath(file));
  noteWarnings(transcript.warnings);

  const { answerRecall, recall } = await import("../../compact/recall.ts");
  const answer = (): string => answerRecall(transcript, { pointer: words }, options);
  const hits = recall(transcript, words, options);
  if (flags.json) printJson(hits);
  else if (hits.length > 0) print(printable(answer()));
  if (hits.length > 0) return;
  note(answer());
  process.exitCode = 1;
}

export function addRecallCommand(program: Command): void {
  const command = program
    .command("recall")
    .description("Print the original behind a pointer, or search the history by words")
    .usage("[options] [file] <pointer-or-words...>")
    .argument("[file]", FILE_HELP)
    .argument("[pointer-or-words...]", "A pointer from a packet, such as kqfx271, or words to search for")
    .option("--json", "Print the hits as JSON");
  addFlags(command, pagingSchema);
  addOptionFlags(command, ["maskSecrets", "recallTool", "tools"]).action(printHits);
}
