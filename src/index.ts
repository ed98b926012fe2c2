// The functions that the docs name, and the types of their arguments and results.
export { type BytesOptions, compactBytes } from "./compact/bytes/compact-bytes.ts";
export type { BytesResult } from "./compact/bytes/open-bytes.ts";
export { createCache } from "./compact/cache.ts";
export { type CompactResult, compact } from "./compact/compact.ts";
export { measureFog } from "./compact/measure-fog.ts";
export { type RecallHit, type RecallOptions, recall } from "./compact/recall.ts";
export { compactionInput, compactWithSummary, type SummaryResult } from "./compact/summary/compact-with-summary.ts";
export type { SummaryOptions } from "./compact/summary/options.ts";
export { countTokens } from "./count-tokens.ts";
export { ContextLedgerError } from "./errors.ts";
export type { FogObservation } from "./fog/observation.ts";
export { readBytes } from "./input/read.ts";
export type { Options } from "./options.ts";
export { buildPacket } from "./packet/packet.ts";
export type { Packet } from "./packet/receipt.ts";
export { policyNames, registerPolicy } from "./rank/policies.ts";
export type { Policy } from "./rank/policy.ts";
