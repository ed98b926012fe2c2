import { join } from "node:path";
import type { JsonRecord } from "../../transcript/json.ts";
import { userFolders } from "../folders.ts";
import { SERVER_NAME } from "../own-copy.ts";
import { hookRevision, hookWords, jsonFile, packetFlags, type Setup, type SetupRequest, serverKeys } from "./setup.ts";
import { editToml } from "./toml-settings.ts";

export function setUpCodex(request: SetupRequest): Setup {
  const folder = request.project === undefined ? userFolders.codex() : join(request.project, ".codex");
  const hook = {
    event: "SessionStart",
    matcher: "compact",
    words: [...hookWords(request, "codex"), "--no-size-limit"],
    flags: packetFlags(request),
    keys: { additionalContextLimit: 0 },
  };
  // Codex hands a server only the variables that it names.
  const server = (entry: unknown): JsonRecord | undefined => serverKeys(entry, request, { env_vars: ["CODEX_HOME"] });
  return {
    edits: [
      jsonFile(join(folder, "hooks.json"), [hookRevision(hook, request)]),
      { path: join(folder, "config.toml"), edit: (text) => editToml(text, "mcp_servers", SERVER_NAME, server) },
    ],
    nextStep: "Restart Codex, and trust the new hook under /hooks. Until then Codex skips it without a word.",
  };
}
