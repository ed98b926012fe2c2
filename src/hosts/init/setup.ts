import { asArray, asRecord, asText } from "../../transcript/json.ts";
import type { Mode } from "../opencode/mode.ts";
import type { FileEdit } from "./changes.ts";
import { editJson, type Setting } from "./json-settings.ts";
import type { Launcher } from "./launcher.ts";

export const SERVER_NAME = "context-ledger";

export interface SetupRequest {
  /** Absent where the host is set up for the user rather than for one project. */
  readonly project: string | undefined;
  readonly launcher: Launcher;
  readonly remove: boolean;
  readonly choices: {
    readonly mode?: Mode;
    readonly budget?: number;
    readonly policy?: string;
    readonly plugin?: boolean;
  };
}

export interface Setup {
  readonly edits: readonly FileEdit[];
  /** What is left for the user to do. */
  readonly nextStep: string;
}

export function jsonFile(path: string, settings: readonly Setting[], { remove }: SetupRequest): FileEdit {
  return {
    path,
    edit: (text) => editJson(text, remove ? settings.map((setting) => ({ path: setting.path })) : settings),
  };
}

export function hookCommand({ launcher, choices }: SetupRequest, host: string, recallTool: string): string[] {
  const flags = Object.entries({ "recall-tool": recallTool, budget: choices.budget, policy: choices.policy });
  return [
    ...launcher.command,
    "hook",
    host,
    ...flags.flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : [])),
  ];
}

function isOurHandler(handler: unknown): boolean {
  return /(?:context-ledger(?:@[\w.-]{1,40})?|cli[\\/]main\.js)["']? hook (?:claude-code|codex)\b/.test(
    asText(asRecord(handler).command),
  );
}

/** Where our handler lies in the hook settings, which Claude Code and Codex lay out alike. */
export const HOOK_PATH: Setting["path"] = [
  "hooks",
  "SessionStart",
  { matches: (group) => asArray(asRecord(group).hooks).some(isOurHandler), beside: { matcher: "compact" } },
  "hooks",
  { matches: isOurHandler },
];
