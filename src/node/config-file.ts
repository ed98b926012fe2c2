import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import { ContextLedgerError } from "../errors.ts";
import { decodeText } from "../input/decode.ts";
import { type Options, option, optionsSchema, parseWith } from "../options.ts";
import { parseJson } from "../transcript/json.ts";
import { placed, unreadableFile } from "./file-error.ts";

export const CONFIG_NAME = "context-ledger.json";
const ENCODINGS = ["o200k_base", "cl100k_base", "p50k_base", "p50k_edit", "r50k_base", "gpt2"] as const;

/** The library's options as JSON can hold them: a tokenizer goes by its name. */
export const configSchema = z.extend(z.omit(optionsSchema, { fogSink: true }), {
  tokenizer: option(z.enum(ENCODINGS), "The js-tiktoken encoding that counts tokens"),
});

export type Config = z.infer<typeof configSchema>;

/** Editors treat files with a `$schema` as JSON with comments, so comments and trailing commas are allowed. */
export async function parseConfigText(text: string): Promise<unknown> {
  const plain = parseJson(text);
  if (plain !== undefined) return plain;
  const { parse } = await import("jsonc-parser");
  const errors: Parameters<typeof parse>[1] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0] === undefined) return value ?? {};
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new ContextLedgerError("invalid-option", `Line ${line} is not valid JSON`);
}

export async function readConfigFile<Schema extends z.ZodMiniObject>(
  schema: Schema,
  path: string,
  mayBeAbsent: boolean,
): Promise<z.infer<Schema>> {
  try {
    const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
      if (!mayBeAbsent || error.code !== "ENOENT") throw unreadableFile(error);
    });
    return parseWith(schema, bytes && (await parseConfigText(decodeText(bytes))));
  } catch (error) {
    throw placed(error, path);
  }
}

export async function withTokenizer({ tokenizer, ...options }: Config): Promise<Options> {
  // The engines count o200k_base themselves.
  if (tokenizer === undefined || tokenizer === "o200k_base") return options;
  const { getEncoding } = await import("js-tiktoken");
  return { ...options, tokenizer: getEncoding(tokenizer) };
}
