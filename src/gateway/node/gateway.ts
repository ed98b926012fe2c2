import { hash } from "node:crypto";
import type { Handler } from "../../http/message.ts";
import { createHandler } from "../gateway.ts";
import type { GatewayOptions } from "../options.ts";
import type { Platform } from "../platform.ts";
import { onNode } from "./schedule.ts";
import { nodeTransport } from "./transport.ts";

const NODE: Platform = {
  transport: nodeTransport,
  // Web Crypto would hand even a few bytes to another thread.
  sha256: async (bytes) => hash("sha256", bytes),
  schedule: onNode,
};

export function createNodeGateway(options: GatewayOptions): Handler {
  return createHandler(options, NODE);
}
