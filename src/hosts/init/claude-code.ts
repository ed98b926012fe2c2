import { homedir } from "node:os";
import { join } from "node:path";
import { userFolders } from "../folders.ts";
import { RECALL_TOOLS, SERVER_NAME } from "../own-copy.ts";
import { pluginFiles } from "./claude-code-plugin.ts";
import {
  type Hook,
  hookRevision,
  hookWords,
  jsonFile,
  packetFlags,
  type Revision,
  type Setup,
  type SetupRequest,
  serverKeys,
} from "./setup.ts";

/** Claude Code's summariser is a subagent of no type, so the hook doesn't run for any other. */
const SUMMARY_HOOK: Hook = { event: "SubagentStop", matcher: "^$", words: ["hook", "claude-code"] };

function listed(path: readonly string[], value: string, { remove }: SetupRequest): Revision {
  return () => [{ path: [...path, { matches: (item) => item === value }], value: remove ? undefined : value }];
}

function server(request: SetupRequest): Revision {
  const path = ["mcpServers", SERVER_NAME];
  return (read) => {
    const keys = serverKeys(read(path), request);
    return keys ? Object.entries(keys).map(([key, value]) => ({ path: [...path, key], value })) : [{ path }];
  };
}

export function setUpClaudeCode(request: SetupRequest): Setup {
  const { project, choices } = request;
  const folder = project === undefined ? userFolders.claudeCode() : join(project, ".claude");
  const serverFile =
    project === undefined
      ? join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")
      : join(project, ".mcp.json");
  const words = hookWords(request, "claude-code");
  const settings = [
    hookRevision({ event: "SessionStart", matcher: "compact", words, flags: packetFlags(request) }, request),
    hookRevision(SUMMARY_HOOK, request),
    listed(["permissions", "allow"], RECALL_TOOLS["claude-code"], request),
    ...(project === undefined ? [] : [listed(["enabledMcpjsonServers"], SERVER_NAME, request)]),
  ];
  return {
    edits: [
      jsonFile(join(folder, "settings.json"), settings),
      jsonFile(serverFile, [server(request)]),
      ...pluginFiles(join(folder, "skills", "context-ledger"), request),
    ],
    nextStep: choices.plugin
      ? "Restart Claude Code. The plugin rests on an undocumented interface, which an update may break."
      : "Restart Claude Code.",
  };
}
