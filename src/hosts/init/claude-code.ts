import { homedir } from "node:os";
import { join } from "node:path";
import { userFolders } from "../folders.ts";
import { ownFile } from "./changes.ts";
import { pluginFiles } from "./claude-code-plugin.ts";
import type { Setting } from "./json-settings.ts";
import { shellCommand } from "./launcher.ts";
import { HOOK_PATH, hookCommand, jsonFile, SERVER_NAME, type Setup, type SetupRequest } from "./setup.ts";

const RECALL_TOOL = `mcp__${SERVER_NAME}__recall`;

function listed(path: readonly string[], value: string): Setting {
  return { path: [...path, { matches: (item) => item === value }], value };
}

export function setUpClaudeCode(request: SetupRequest): Setup {
  const { project, launcher, remove, choices } = request;
  const folder = project === undefined ? userFolders.claudeCode() : join(project, ".claude");
  const serverFile =
    project === undefined
      ? join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")
      : join(project, ".mcp.json");
  const hook = hookCommand(request, "claude-code", RECALL_TOOL);
  const [command, ...args] = [...launcher.command, "mcp"];

  const settings = [
    // With both, the model would get the packet twice.
    { path: HOOK_PATH, value: choices.plugin ? undefined : { type: "command", command: shellCommand(hook) } },
    listed(["permissions", "allow"], RECALL_TOOL),
    ...(project === undefined ? [] : [listed(["enabledMcpjsonServers"], SERVER_NAME)]),
  ];
  const plugin = Object.entries(pluginFiles(hook)).map(([name, content]) =>
    ownFile(join(folder, "skills", "context-ledger", name), choices.plugin && !remove ? content : undefined),
  );
  return {
    edits: [
      jsonFile(join(folder, "settings.json"), settings, request),
      jsonFile(serverFile, [{ path: ["mcpServers", SERVER_NAME], value: { command, args } }], request),
      ...plugin,
    ],
    nextStep: choices.plugin
      ? "Restart Claude Code. The plugin rests on an undocumented interface, which an update may break."
      : "Restart Claude Code.",
  };
}
