import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { RECALL_TOOL_DESCRIPTION, RECALL_TOOL_NAME, recallRequestSchema } from "../compact/recall.ts";
import { ContextLedgerError } from "../errors.ts";
import { findNewestLog } from "../node/find-logs.ts";
import { readLog } from "../node/read-log.ts";
import type { Options } from "../options.ts";
import { recallFrom } from "./recall-tool.ts";

async function newestLogPath(): Promise<string> {
  const found = await findNewestLog();
  if (found) return found.path;
  throw new ContextLedgerError("unreadable-file", `No Claude Code, Codex or pi log was found for ${process.cwd()}`);
}

/** The log is found and read at each call: a host starts its servers before it has written one, and it keeps growing. */
export function createRecallServer(version: string, logPath: string | undefined, options: Options): McpServer {
  const server = new McpServer({ name: "context-ledger", version });
  server.registerTool(
    RECALL_TOOL_NAME,
    {
      description: RECALL_TOOL_DESCRIPTION,
      inputSchema: recallRequestSchema,
      annotations: { readOnlyHint: true, openWorldHint: false },
      // Claude Code would otherwise hide the tool until the model searched for it.
      _meta: { "anthropic/alwaysLoad": true },
    },
    async (request) => {
      const { text, failed } = await recallFrom(
        async () => readLog(logPath ?? (await newestLogPath())),
        request,
        options,
      );
      return { content: [{ type: "text", text }], isError: failed };
    },
  );
  return server;
}
