export { createGateway, type Gateway } from "./gateway.ts";
export { compactionMiddleware } from "./middleware.ts";
export type { GatewayOptions, MiddlewareOptions } from "./options.ts";
export type { LogEntry } from "./report.ts";
export { durableFogLedger, FogLedger } from "./worker/fog-ledger.ts";
