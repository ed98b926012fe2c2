import { ContextLedgerError } from "../errors.ts";

/** One sentence on what went wrong and what happens instead. Only our own errors are sure not to quote the history. */
export function describeFailure(error: unknown, consequence: string): string {
  if (error instanceof ContextLedgerError) return `${error.message}. ${consequence}`;
  return `Unexpected failure (${error instanceof Error ? error.name : typeof error}). ${consequence}`;
}
