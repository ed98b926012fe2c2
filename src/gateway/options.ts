import * as z from "zod/mini";
import { option, optionsSchema } from "../options.ts";
import type { LogEntry } from "./report.ts";

const text = z.string().check(z.minLength(1));
const thresholds = z.pick(optionsSchema, { trigger: true, budget: true, packetBudget: true, margin: true });

function isFunction(value: unknown): boolean {
  return typeof value === "function";
}

/** Called once for each request, when the answer's headers are known. */
export type Log = (entry: LogEntry) => void;

export type FogRows = () => Promise<ReadableStream<Uint8Array> | string | null>;

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** The options that JSON can hold, and so those that `serve` has flags for. */
export const plainFields = {
  models: option(z.record(z.string(), thresholds), 'Thresholds by model, where "*" in a name matches anything'),
  shadow: option(z.boolean(), "Measure and report, but forward requests as they came"),
  maxBodyBytes: option(z.int().check(z.positive()), "Answer a larger conversation with the provider's overflow error"),
};

export const middlewareOptionsSchema = z.extend(optionsSchema, {
  ...plainFields,
  log: z.optional(
    z.custom<Log | false>((value) => value === false || isFunction(value), "expected a function or false"),
  ),
});

export const gatewayOptionsSchema = z.extend(middlewareOptionsSchema, {
  upstream: z.string(),
  /** Sent upstream in place of the client's key. It needs a `token`. */
  apiKey: z.optional(text),
  /** What a client has to present. */
  token: z.optional(text),
  /** Gives the fog ledger as JSON Lines, for those who have the token. */
  fogRows: z.optional(z.custom<FogRows>(isFunction, "expected a function")),
  /** Calls the upstream, in place of the runtime's `fetch`. */
  fetch: z.optional(z.custom<Fetch>(isFunction, "expected a function")),
});

export type MiddlewareOptions = z.infer<typeof middlewareOptionsSchema>;
export type GatewayOptions = z.infer<typeof gatewayOptionsSchema>;
