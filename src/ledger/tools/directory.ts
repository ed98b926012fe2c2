import { workspaceIn } from "../../harnesses/gemini-cli.ts";
import { segmentsOf } from "../../harnesses/injected.ts";
import { directoryInUpdate } from "../../harnesses/opencode-moves.ts";
import { readUserRun } from "../../harnesses/user-shell.ts";
import type { Message } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";
import type { Action } from "./action.ts";

const STATED_DIRECTORY =
  /<cwd>([^<\n]{1,500})<\/cwd>|^[ -]{0,4}(?:(?:Primary w|Current w|W)orking d|Current Work(?:ing|space) D)irectory: (.{1,500})$/m;
const ENTERED_WORKTREE =
  /\b(?:worktree at|back in|working in) ((?:\/|[A-Za-z]:[\\/]).{1,500}?)(?: on branch \S+)?\.(?: |$)/m;

function statedIn(text: string): string | undefined {
  const [, tagged, labelled] = STATED_DIRECTORY.exec(text) ?? [];
  return tagged ?? labelled?.replace(/ \(was .*/, "").trim();
}

/** In the user's role only the harness's wrapper counts, since typed words and a command's output may spell the tag. */
function inEnvironment(text: string): string | undefined {
  if (!text.includes("<cwd>") || readUserRun(text, "")) return undefined;
  const wrapper = segmentsOf(text).findLast(({ marker }) => marker?.standing?.kind === "environment");
  return wrapper && statedIn(text.slice(wrapper.start, wrapper.end));
}

export function directoryAt({ message, part, text }: Origin): string | undefined {
  if (message.directory !== undefined || part.type !== "text" || message.role === "assistant") return message.directory;
  const isHarness = message.role === "system" || /^<system-reminder>\s*# Environment/.test(text);
  return isHarness ? statedIn(text) : (inEnvironment(text) ?? workspaceIn(text) ?? directoryInUpdate(text));
}

export function directoryInPrompt({ parts }: Message): string | undefined {
  return parts.flatMap((part) => (part.type === "text" && statedIn(part.text)) || []).at(-1);
}

/** Where a call that succeeded has moved the session. */
export function directoryEntered({ tool }: Action, result: string): string | undefined {
  return tool === "EnterWorktree" || tool === "ExitWorktree" ? ENTERED_WORKTREE.exec(result)?.[1] : undefined;
}
