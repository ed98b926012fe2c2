import { getEngine } from "./bindings/engines.ts";
import { ContextLedgerError } from "./errors.ts";
import { type Options, parseOptions } from "./options.ts";

/** The exact o200k_base count of a text. Special tokens such as `<|endoftext|>` count as ordinary text. */
export function countTokens(text: string, options?: Pick<Options, "engine">): number {
  if (typeof text !== "string") throw new ContextLedgerError("malformed-input", "countTokens expects a string");
  return getEngine(options && parseOptions(options).engine).countTokens(text);
}
