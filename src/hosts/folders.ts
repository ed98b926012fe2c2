import { homedir } from "node:os";
import { join } from "node:path";

/** Where each host keeps what belongs to the user rather than to a project. */
export const userFolders = {
  claudeCode: (): string => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
  codex: (): string => process.env.CODEX_HOME || join(homedir(), ".codex"),
  openCode: (): string => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"),
};
