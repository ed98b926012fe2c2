import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { RECALL_TOOL_DESCRIPTION, RECALL_TOOL_NAME, recallRequestSchema } from "../compact/recall/tool.ts";
import type { Options } from "../options.ts";
import { asRecord } from "../transcript/json.ts";
import { type Binding, readOwnConversation } from "./logs/own-conversation.ts";
import { SERVER_NAME } from "./own-copy.ts";
import { recallFrom } from "./recall-tool.ts";

/** The log is found and read at each call: a host starts its servers before it has written one, and it keeps growing. */
export function createRecallServer(version: string, binding: Binding, options: Options): McpServer {
  const server = new McpServer({ name: SERVER_NAME, version });
  server.registerTool(
    RECALL_TOOL_NAME,
    {
      description: RECALL_TOOL_DESCRIPTION,
      inputSchema: recallRequestSchema,
      annotations: { readOnlyHint: true, openWorldHint: false },
      // Claude Code would otherwise hide the tool until the model searched for it.
      _meta: { "anthropic/alwaysLoad": true },
    },
    async (request, { _meta }) => {
      const caller = { client: server.server.getClientVersion()?.name ?? "", meta: asRecord(_meta) };
      const found = readOwnConversation(binding, caller);
      const { text, failed } = await recallFrom(async () => (await found).transcript, request, options);
      const caveats = failed ? [] : (await found).caveats;
      return { content: [{ type: "text", text: [text, ...caveats].join("\n\n") }], isError: failed };
    },
  );
  return server;
}
