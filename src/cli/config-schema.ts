import * as z from "zod/mini";
import { plainFields, pricesField, UPSTREAM_SHAPE } from "../gateway/options.ts";
import { configSchema } from "../node/config-file.ts";
import { option } from "../options.ts";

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
