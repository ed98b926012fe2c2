import { ContextLedgerError } from "../errors.ts";
import type { Utterance } from "./voice/utterances.ts";

/** In memory, a message weighs as much as this many statements. */
const STATEMENTS_PER_MESSAGE = 3;
/** Each utterance is a statement at least, and is cut up by length where it has no sentences. */
const CHARACTERS_PER_STATEMENT = 200;
const STATEMENT_END = /(?:\n|[.!?;]\s|[\u3002\uff01\uff1f\uff1b])\s*/g;

/**
 * The ledger makes objects for each line and sentence of prose, and one string can hold millions. Prose is also what
 * comes through tools, such as plans and helpers' reports, so this is known only once the utterances are.
 */
export function checkStatements(utterances: readonly Utterance[], messages: number, most: number): void {
  const characters = utterances.reduce((sum, { start, end }) => sum + end - start, 0);
  let left = most - STATEMENTS_PER_MESSAGE * messages - utterances.length - characters / CHARACTERS_PER_STATEMENT;
  if (characters <= left) return;
  for (const { origin, start, end } of utterances) {
    const text = origin.text.slice(start, end);
    STATEMENT_END.lastIndex = 0;
    while (left >= 0 && STATEMENT_END.test(text)) left--;
  }
  if (left >= 0) return;
  throw new ContextLedgerError(
    "limit-exceeded",
    `The request is over the limit of ${most} lines and sentences of prose`,
  );
}
