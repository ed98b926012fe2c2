import { createScheduledGateway, type Gateway } from "../gateway.ts";
import type { GatewayOptions } from "../options.ts";
import { httpFetch } from "./http-fetch.ts";
import { onNode } from "./schedule.ts";

export function createNodeGateway(options: GatewayOptions): Gateway {
  return createScheduledGateway({ ...options, fetch: httpFetch }, onNode);
}
