import { fileURLToPath } from "node:url";

/** The path of a built module of the copy that is running. */
export function ownModule(name: string): string {
  return fileURLToPath(new URL(`../../dist/${name}`, import.meta.url));
}

export const OWN_COMMAND: string = ownModule("cli/main.js");

/** The name under which a host knows the MCP server. */
export const SERVER_NAME = "context-ledger";

/** What each host calls the server's tool. Codex puts it in a namespace, and leaves its name alone. */
export const RECALL_TOOLS = {
  "claude-code": `mcp__${SERVER_NAME}__recall`,
  codex: "recall",
  opencode: `${SERVER_NAME}_recall`,
  // It takes a server only from its settings, so it runs the command instead.
  gemini: undefined,
  pi: "recall",
} as const;
