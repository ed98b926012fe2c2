import { join } from "node:path";
import { userFolders } from "../folders.ts";
import { shellCommand } from "./launcher.ts";
import { HOOK_PATH, hookCommand, jsonFile, SERVER_NAME, type Setup, type SetupRequest } from "./setup.ts";
import { editToml } from "./toml-settings.ts";

/** Codex puts a server's tools in a namespace, and leaves their names alone. */
const RECALL_TOOL = "recall";

export function setUpCodex(request: SetupRequest): Setup {
  const { project, launcher, remove } = request;
  const folder = project === undefined ? userFolders.codex() : join(project, ".codex");
  const handler = {
    type: "command",
    command: shellCommand([...hookCommand(request, "codex", RECALL_TOOL), "--no-size-limit"]),
    additionalContextLimit: 0,
  };
  const [command, ...args] = [...launcher.command, "mcp"];
  // Codex hands a server only the variables that it names.
  const server = remove ? undefined : { command, args, env_vars: ["CODEX_HOME"] };
  return {
    edits: [
      jsonFile(join(folder, "hooks.json"), [{ path: HOOK_PATH, value: handler }], request),
      { path: join(folder, "config.toml"), edit: (text) => editToml(text, "mcp_servers", SERVER_NAME, server) },
    ],
    nextStep: "Restart Codex, and trust the new hook under /hooks. Until then Codex skips it without a word.",
  };
}
