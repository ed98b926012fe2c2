export type { EngineName, Weights } from "./bindings/engine.ts";
export { compact } from "./compact/compact.ts";
export { countTokens } from "./count-tokens.ts";
export { ContextLedgerError, type ErrorCode, type Warning } from "./errors.ts";
export type { Options, Tokenizer, ToolDeclaration } from "./options.ts";
export { buildPacket } from "./packet/packet.ts";
export { policyNames, registerPolicy } from "./packet/policies/registry.ts";
export type { Fact, Policy } from "./packet/policy.ts";
export type { Fate, Packet, Receipt, ReceiptEvent } from "./packet/receipt.ts";
