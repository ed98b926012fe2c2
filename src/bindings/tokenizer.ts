import { ContextLedgerError } from "../errors.ts";
import type { Tokenizer } from "../options.ts";
import type { Engine } from "./engine.ts";

/** Counts with the caller's tokenizer where there is one, and with the engine's o200k_base otherwise. */
export function counterFor(engine: Engine, tokenizer?: Tokenizer): (text: string) => number {
  if (tokenizer === undefined) return (text) => engine.countTokens(text);
  // With nothing allowed and nothing refused, js-tiktoken reads special tokens as ordinary text.
  if (typeof tokenizer !== "function") return (text) => tokenizer.encode(text, [], []).length;
  return (text) => {
    const tokens = tokenizer(text);
    if (Number.isFinite(tokens) && tokens >= 0) return Math.ceil(tokens);
    throw new ContextLedgerError("invalid-option", 'Invalid option "tokenizer": expected it to return a token count');
  };
}
