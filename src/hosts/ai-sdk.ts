import type { LanguageModelMiddleware, Tool } from "ai";
import { RECALL_TOOL_DESCRIPTION, type RecallRequest, recallRequestSchema } from "../compact/recall/tool.ts";
import { type Options, parseOptions } from "../options.ts";
import { aiSdk } from "../transcript/requests/ai-sdk.ts";
import { Compactor, type MiddlewareOptions } from "./compactor.ts";
import { recallFrom } from "./recall-tool.ts";

export type { MiddlewareOptions };

/** For `wrapLanguageModel`. It compacts what the model is sent; your own messages stay whole. */
export function contextLedgerMiddleware(options?: MiddlewareOptions): LanguageModelMiddleware {
  const compactor = new Compactor(options);
  return {
    specificationVersion: "v3",
    transformParams: async ({ params, model }) =>
      compactor.failOpen(params, () => compactor.compact(params, { model: model.modelId || undefined })),
  };
}

/** Lets the model read what was compacted away. Register it under any name, and the packet will give that name. */
export function recallTool(options?: Options): Tool<RecallRequest, string> {
  const parsed = parseOptions(options);
  return {
    description: RECALL_TOOL_DESCRIPTION,
    inputSchema: recallRequestSchema,
    execute: async (request, { messages }) => (await recallFrom(() => aiSdk.read(messages), request, parsed)).text,
  };
}
