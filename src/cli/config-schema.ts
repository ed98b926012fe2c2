import * as z from "zod/mini";
import { plainFields, pricesField, UPSTREAM_SHAPE } from "../gateway/options.ts";
import { option, optionsSchema } from "../options.ts";

const ENCODINGS = ["o200k_base", "cl100k_base", "p50k_base", "p50k_edit", "r50k_base", "gpt2"] as const;

/** The library's options as JSON can hold them: a tokenizer goes by its name. */
export const configSchema = z.extend(z.omit(optionsSchema, { fogSink: true }), {
  tokenizer: option(z.enum(ENCODINGS), "The js-tiktoken encoding that counts tokens"),
});

export type Config = z.infer<typeof configSchema>;

/** The file is meant to be committed, so it names the variable that holds a key. */
const namedUpstream = z.strictObject({
  url: z.string(),
  apiKeyEnv: option(
    z.string().check(z.minLength(1)),
    "The environment variable with a key to send in the client's place",
  ),
});

/** What only the gateway's commands read. */
export const gatewayConfigSchema = z.object({
  upstream: option(z.string(), "The provider's base URL, such as https://api.anthropic.com"),
  upstreams: option(
    z.record(z.string(), z.union([z.string(), namedUpstream], UPSTREAM_SHAPE)),
    "Base URLs by name, each served under /NAME",
  ),
  ...plainFields,
  prices: pricesField,
});

export type GatewayConfig = z.infer<typeof gatewayConfigSchema>;

export const fileSchema = z.extend(configSchema, {
  ...gatewayConfigSchema.shape,
  $schema: option(z.string(), "Where editors find this schema"),
});

/** What `schema.json` holds. */
export function configJsonSchema(): object {
  return { title: "context-ledger.json", ...z.toJSONSchema(fileSchema, { target: "draft-7" }) };
}
