import { Tiktoken } from "js-tiktoken/lite";
import { getEngine } from "../../bindings/engines.ts";
import { counterFor } from "../../bindings/tokenizer.ts";
import type { Options } from "../../options.ts";
import type { PlainOptions } from "../settings.ts";

let encoding: Tiktoken | undefined;

/** Encodings are too large to ship with the page, so the `preview` command serves the one that its options name. */
export async function loadEncoding(url: string): Promise<void> {
  encoding ??= new Tiktoken(await (await fetch(url)).json());
}

export function counterOf(options: PlainOptions): (text: string) => number {
  return counterFor(getEngine(options.engine), libraryOptions(options).tokenizer);
}

export function libraryOptions({ tokenizer, ...options }: PlainOptions): Options {
  return tokenizer && encoding ? { ...options, tokenizer: encoding } : options;
}
