import * as z from "zod/mini";
import { option, optionsSchema } from "../options.ts";

const ENCODINGS = ["o200k_base", "cl100k_base", "p50k_base", "p50k_edit", "r50k_base", "gpt2"] as const;

/** The library's options as JSON can hold them: a tokenizer goes by its name. */
export const configSchema = z.extend(z.omit(optionsSchema, { fogSink: true }), {
  tokenizer: option(z.enum(ENCODINGS), "The js-tiktoken encoding that counts tokens"),
});

export type Config = z.infer<typeof configSchema>;

/** What `schema.json` holds. */
export function configJsonSchema(): object {
  const fileSchema = z.extend(configSchema, { $schema: option(z.string(), "Where editors find this schema") });
  return { title: "context-ledger.json", ...z.toJSONSchema(fileSchema, { target: "draft-7" }) };
}
