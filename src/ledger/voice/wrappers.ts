import type { Form } from "./form.ts";

/** Tags that harnesses wrap around text in the user's role. People type tags too, so others stay as typed. */
const WRAPPERS: readonly (readonly [RegExp, Form])[] = [
  [/^(?:command-args|user[_-](?:query|message|input|request|prompt))$/i, "typed"],
  [/^command-name$/, "command"],
  [/^turn_aborted$/, "interruption"],
  [/^(?:task-notification|subagent_notification|teammate-message)$/, "report"],
  [/^(?:INSTRUCTIONS|user_instructions|custom_instructions|always_applied_workspace_rules)$/, "instructions"],
  [/^(?:skill|skill_content|explicit_instructions)$/, "template"],
  [/^(?:command-|local-command-|bash-|ide[_-]|system[_-]|environment_|user_shell_|attached_|additional_)/, "notice"],
  [/[_-](?:reminder|notification|hook)$|^(?:user_info|user_action|file_content|session_context|image)$/, "notice"],
];

/** Openings that give away a text that nobody typed. The form holds from there to the next wrapper. */
const OPENINGS: readonly (readonly [RegExp, Form])[] = [
  [/^\[Request interrupted/, "interruption"],
  [/^This session is being continued from a previous conversation/, "summary"],
  [/^Another language model started to solve this problem/, "summary"],
  [/^The conversation history before this point was compacted/, "summary"],
  [/^(?:<state_snapshot>|<summary>|Here is a summary of the conversation to date)/, "summary"],
  [
    /^[[#* ]{0,4}(?:(?:previous|earlier) conversation summary|summary of (?:the )?(?:previous|earlier) conversation)/i,
    "summary",
  ],
  [/^Implement the following plan:\s*\n/, "plan"],
  [/^Base directory for this skill:/, "template"],
  [/^# (?:AGENTS|CLAUDE|GEMINI)\.md instructions/, "instructions"],
  [/^# (?:Files mentioned by the user|Context from my IDE setup)/, "notice"],
  [/^(?:Called the \w+ tool with the following input|Result of calling the \w+ tool)/, "notice"],
  [/^(?:Caveat: The messages below were generated|\[Image[: ]|Stop hook feedback:|<(?:file|path)>)/, "notice"],
];

const OPENING_LENGTH = 120;

export function wrapperForm(tag: string): Form | undefined {
  return WRAPPERS.find(([pattern]) => pattern.test(tag))?.[1];
}

export function openingForm(text: string, start: number): Form | undefined {
  const opening = text.slice(start, start + OPENING_LENGTH);
  return OPENINGS.find(([pattern]) => pattern.test(opening))?.[1];
}
