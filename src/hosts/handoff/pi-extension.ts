import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { RECALL_TOOL_DESCRIPTION, recallRequestJsonSchema } from "../../compact/recall/tool.ts";
import type { JsonRecord } from "../../transcript/json.ts";
import { RECALL_TOOLS } from "../own-copy.ts";

interface Session {
  readonly sessionManager: { getSessionFile(): string | undefined };
}

/** Asks the server that `handoff` named, and tells it which log is this conversation's. */
async function recall(request: JsonRecord, log: string | undefined): Promise<object> {
  const { command, args } = JSON.parse(process.env.CONTEXT_LEDGER_SERVER ?? "{}");
  const env = process.env as Record<string, string>;
  const client = new Client({ name: "pi", version: "1" });
  await client.connect(new StdioClientTransport({ command, args: log ? [...args, log] : args, env }));
  try {
    return { content: (await client.callTool({ name: "recall", arguments: request })).content, details: {} };
  } finally {
    await client.close();
  }
}

export default function register(pi: { registerTool(tool: object): void }): void {
  pi.registerTool({
    name: RECALL_TOOLS.pi,
    label: "Recall",
    description: RECALL_TOOL_DESCRIPTION,
    parameters: recallRequestJsonSchema(),
    execute: (_id: string, request: JsonRecord, _signal: unknown, _onUpdate: unknown, session: Session) =>
      recall(request, session.sessionManager.getSessionFile()),
  });
}
