import type { Span } from "../span.ts";
import { asRecord } from "../transcript/json.ts";
import { unionOf } from "./any-of.ts";
import { type Marker, REMINDER, type StandingRule } from "./harness.ts";

export const INSTRUCTION_FILE: StandingRule = {
  kind: "instructions",
  name: /nstructions from:? (.+?)(?: no longer apply\.| changed\. Here's the diff:)?$/m,
};

export const NESTED_FILE: StandingRule = { ...INSTRUCTION_FILE, isNested: true };

/** Version 1 sends a command of the user's as a call of the agent's, after these words. */
export const USER_CALL_NOTICE = "The following tool was executed by the user";

/** Version 2 tells of a move in the user's role. The directory and a full stop follow. */
export const MOVE_NOTICE = "The working directory has been changed to ";

/** Version 2 leaves its system prompt as it is, and sends what changed. Newer models get that as a system message. */
const UPDATES: readonly (readonly [RegExp, StandingRule])[] = [
  [/^(?:The instructions changed|New instructions apply from):\nInstructions from: /, INSTRUCTION_FILE],
  [/^(?:The instructions from .{1,400}|Previously loaded instructions) no longer apply\./, INSTRUCTION_FILE],
  [/^The instructions from .{1,400} changed\. Here's the diff:/, { ...INSTRUCTION_FILE, isDelta: true }],
  [/^The environment you are running in is now:/, { kind: "environment" }],
  [/^Today's date is now: /, { kind: "environment", name: "date" }],
  [/^The available skills have changed\./, { kind: "skills", name: "available" }],
  [
    /^(?:New skills are available in addition|The following skill(?:s have changed\.| IDs are no longer))/,
    { kind: "skills", name: "available", isDelta: true },
  ],
];
const ANY_UPDATE = unionOf(UPDATES.map(([opening]) => opening));
const EACH_UPDATE = new RegExp(`(?:${ANY_UPDATE})[\\s\\S]*?(?=\\n\\n(?:${ANY_UPDATE})|(?![\\s\\S]))`, "gm");

/** The first instruction files, the environment and the list of skills are in the system prompt. */
export const MARKERS: readonly Marker[] = [
  { tag: /^skill_content$/, form: "skill", standing: { kind: "skill", name: /name="([^"\n]+)/ } },
  { tag: /^available_skills$/, form: "notice", standing: { kind: "skills", name: "available" } },
  { tag: /^system-update$/, form: "instructions", standing: { kind: "instructions", name: "update", isDelta: true } },
  ...UPDATES.map(([opening, standing]): Marker => {
    const form = standing.kind === "instructions" ? "instructions" : "notice";
    return { tag: REMINDER, opening, sections: EACH_UPDATE, form, standing };
  }),
  { opening: /^Instructions from: \S/, form: "instructions", standing: NESTED_FILE },
  {
    tag: REMINDER,
    opening: /^(?:# Plan Mode - System Reminder|Your operational mode has changed|You are (?:NO LONGER )?in Plan mode)/,
    form: "notice",
    standing: { kind: "environment", name: "plan mode" },
  },
  // What ran in the background reports in the user's role.
  { opening: /^(?:<task id="[\w-]+" state="|Background task (?:completed|failed): .*\ntask_id: )/, form: "report" },
  { opening: /^<subagent sessionID="[\w-]+" state="/, preamble: /^.*/, postamble: /\n<\/subagent>$/, form: "report" },
  { opening: /^<shell id="[\w-]+" state="/, preamble: /^.*/, postamble: /\n<\/shell>$/, form: "event" },
  // A command of the user's, where it isn't read as a run. Without tags, its output goes on up to any updates.
  {
    opening: /^The following shell command was executed by the user:\n<shell id="/,
    postamble: /\n<\/shell>$/,
    form: "event",
  },
  {
    opening:
      /^(?:The following shell command was executed by the user:\n\nCommand|User shell command failed to start):\n/,
    postamble: /$/,
    form: "event",
  },
  {
    tag: /^conversation-checkpoint$/,
    preamble: /^\s{0,8}The following is a summary.*\s{1,8}<summary>/,
    postamble: /<\/(?:summary|recent-context)>\s{0,8}$/,
    form: "summary",
  },
  { opening: /^The user sent the following message:/, closing: /\n\s*\nPlease address this message/, form: "typed" },
  {
    opening: /^(?:Called the \w+ tool with the following input|Result of calling the \w+ tool|<(?:file|path)>)/,
    form: "notice",
  },
  // These count only as a whole text, since a user may open in the same way.
  { opening: new RegExp(`^${USER_CALL_NOTICE}$`), form: "notice" },
  {
    opening:
      /^(?:The previous request exceeded the provider's.*\n\n)?Continue if you have next steps, or stop and ask for clarification if you are unsure how to proceed\.$/,
    form: "notice",
  },
  { opening: new RegExp(String.raw`^${MOVE_NOTICE}(?:/|[A-Z]:\\)\S*\.$`), form: "notice" },
];

/** For Chat Completions, version 2 joins its updates to the text before them. Without any, this is the text's end. */
export function startOfUpdates(text: string): number {
  let start = text.length;
  while (text.endsWith("\n</system-update>", start)) {
    const opening = text.lastIndexOf("\n<system-update>\n", start - 1);
    if (opening < 0) break;
    start = opening;
  }
  return start;
}

const READ_FILE = /^<path>.{1,4096}<\/path>\n<type>file<\/type>\n<content>\n/;
const CONTENT_END = "\n</content>\n\n";

/**
 * The instruction files that version 1 puts after a file from their folder, with their wrapper. The file can't forge
 * them, for its lines are numbered. That holds only of a result to which `isOpenCode1Read` applies.
 */
export function nestedInstructions(result: string): Span | undefined {
  if (!result.endsWith("</system-reminder>") || !READ_FILE.test(result)) return undefined;
  const start = result.indexOf(CONTENT_END) + CONTENT_END.length;
  return result.startsWith("<system-reminder>\nInstructions from: ", start) ? { start, end: result.length } : undefined;
}

/** Other harnesses have a `read` that gives a file as it is, and name its argument otherwise. */
export function isOpenCode1Read(tool: string, input: unknown): boolean {
  return tool === "read" && typeof asRecord(input).filePath === "string";
}
