import * as z from "zod/mini";
import { option, optionsSchema } from "../options.ts";
import type { LogEntry } from "./report.ts";

const text = z.string().check(z.minLength(1));
const thresholds = z.pick(optionsSchema, {
  trigger: true,
  budget: true,
  packetBudget: true,
  margin: true,
  window: true,
});

function isFunction(value: unknown): boolean {
  return typeof value === "function";
}

/** Called once for each request, when a model's answer has ended or any other has begun. */
export type Log = (entry: LogEntry) => void;

export type FogRows = () => Promise<ReadableStream<Uint8Array> | string | null>;

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

const bytes = z.int().check(z.positive());
const dollars = z.number().check(z.gte(0));
const price = z.strictObject({
  input: dollars,
  output: dollars,
  cacheRead: z.optional(dollars),
  cacheWrite: z.optional(dollars),
  cacheWriteHour: z.optional(dollars),
});

export type Price = z.infer<typeof price>;

/** The options that JSON can hold, and so those that `serve` has flags for. */
export const plainFields = {
  models: option(z.record(z.string(), thresholds), 'Thresholds by model, where "*" in a name matches anything'),
  shadow: option(z.boolean(), "Measure and report, but forward requests as they came"),
  recall: option(z.boolean(), "Offer the model ledger_recall, and answer its calls (default true)"),
  maxBodyBytes: option(bytes, "Answer a larger conversation with the provider's overflow error"),
  maxMemoryBytes: option(
    bytes,
    "Most bytes in the cache and the requests under way together. Large answers take a quarter more",
  ),
};

export const pricesField = option(z.record(z.string(), price), "US dollars for a million tokens, by model");

export const UPSTREAM_SHAPE = "expected a URL, or an object with its url and key";

const keys = {
  /** Sent upstream in place of the client's key. It needs a `token`. */
  apiKey: z.optional(text),
  /** Signs for Bedrock. A client presents the token, or signs with these same credentials. */
  aws: z.optional(
    z.strictObject({
      accessKeyId: text,
      secretAccessKey: text,
      sessionToken: z.optional(text),
      region: z.optional(text),
    }),
  ),
};

export const middlewareOptionsSchema = z.extend(optionsSchema, {
  ...plainFields,
  log: z.optional(
    z.custom<Log | false>((value) => value === false || isFunction(value), "expected a function or false"),
  ),
});

export const gatewayOptionsSchema = z.extend(middlewareOptionsSchema, {
  upstream: z.optional(z.string()),
  ...keys,
  /** Each is served under `/NAME`. */
  upstreams: z.optional(
    z.record(z.string(), z.union([z.string(), z.strictObject({ url: z.string(), ...keys })], UPSTREAM_SHAPE)),
  ),
  prices: pricesField,
  /** What a client has to present. */
  token: z.optional(text),
  /** Gives the fog ledger as JSON Lines, for those who have the token. */
  fogRows: z.optional(z.custom<FogRows>(isFunction, "expected a function")),
  /** Calls the upstream, in place of the runtime's `fetch`. */
  fetch: z.optional(z.custom<Fetch>(isFunction, "expected a function")),
});

export type MiddlewareOptions = z.infer<typeof middlewareOptionsSchema>;
export type GatewayOptions = z.infer<typeof gatewayOptionsSchema>;
