import { homedir } from "node:os";
import { join } from "node:path";
import { userFolders } from "../folders.ts";
import { RECALL_TOOLS, SERVER_NAME } from "../own-copy.ts";
import { peek } from "./changes.ts";
import { pluginCommand, pluginFiles } from "./claude-code-plugin.ts";
import {
  type Hook,
  hookIn,
  hookRevision,
  hookWords,
  jsonFile,
  type Occasion,
  packetFlags,
  type Revision,
  type Setup,
  type SetupRequest,
  serverKeys,
} from "./setup.ts";

const AFTER_COMPACTION: Occasion = { event: "SessionStart", matcher: "compact" };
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

export async function setUpClaudeCode(request: SetupRequest): Promise<Setup> {
  const { project, choices } = request;
  const folder = project === undefined ? userFolders.claudeCode() : join(project, ".claude");
  const serverFile =
    project === undefined
      ? join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")
      : join(project, ".mcp.json");
  const settingsFile = join(folder, "settings.json");
  const pluginFolder = join(folder, "skills", "context-ledger");
  const replaced = choices.plugin
    ? await peek(settingsFile, (text) => hookIn(text, AFTER_COMPACTION))
    : await pluginCommand(pluginFolder);
  const words = hookWords(request, "claude-code", replaced);
  const settings = [
    hookRevision({ ...AFTER_COMPACTION, words, flags: packetFlags(request) }, request),
    hookRevision(SUMMARY_HOOK, request),
    listed(["permissions", "allow"], RECALL_TOOLS["claude-code"], request),
    ...(project === undefined ? [] : [listed(["enabledMcpjsonServers"], SERVER_NAME, request)]),
  ];
  return {
    edits: [
      jsonFile(settingsFile, settings),
      jsonFile(serverFile, [server(request)]),
      ...pluginFiles(pluginFolder, request, words),
    ],
    nextStep: choices.plugin
      ? "Restart Claude Code. The plugin rests on an undocumented interface, which an update may break."
      : "Restart Claude Code.",
  };
}
