import o200k from "js-tiktoken/ranks/o200k_base";

/** js-tiktoken writes a marker and the first rank ahead of the tokens. */
const HEADER = "! 0 ";

/** Every o200k_base token in order of rank: its bytes in base64, with a space between one and the next. */
export function rankedTokens(): string {
  return o200k.bpe_ranks.slice(HEADER.length);
}
