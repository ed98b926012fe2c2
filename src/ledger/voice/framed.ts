import { REMARK_ARGUMENTS, REPLY_ARGUMENTS, SUMMARY_TOOL } from "../../harnesses/cline.ts";
import type { Frame } from "../../harnesses/cline-frame.ts";
import { remarksIn } from "../../harnesses/codex.ts";
import type { Span } from "../../span.ts";
import { asString } from "../../transcript/json.ts";
import type { Action } from "../tools/action.ts";
import { type Form, SPEAKER_OF, type Stretch } from "./form.ts";
import { splitVoices } from "./split-voices.ts";
import { argument, type PlacedStretch } from "./tool-prose.ts";

const MOST_REMARKS = 8;

/** The agent's words, where it speaks through a tool. */
export function spokenIn(action: Action): PlacedStretch[] {
  const reply = REPLY_ARGUMENTS.get(action.tool);
  const key = reply ?? REMARK_ARGUMENTS.get(action.tool);
  const words = key === undefined ? remarksIn(action.tool, action.input).slice(0, MOST_REMARKS) : [action.input[key]];
  return words.flatMap((each) => argument(action, asString(each), reply ? "reply" : "narration"));
}

/** A packet or a skill may stand before the user's words, but nothing that they typed. */
function beforeWords(text: string, { tool, body, words }: Frame): Stretch[] {
  if (tool !== undefined) return tool === SUMMARY_TOOL ? [{ ...body, form: "summary" }] : [];
  return splitVoices({ type: "text", text: text.slice(0, words[0]?.start), origin: "injected" }).filter(
    ({ form }) => SPEAKER_OF[form] !== "user" && form !== "paste",
  );
}

function typedIn(text: string, { start, end }: Span, form: Form): Stretch[] {
  return splitVoices({ type: "text", text: text.slice(start, end) }).map((stretch) => ({
    start: start + stretch.start,
    end: start + stretch.end,
    form: stretch.form === "typed" ? form : stretch.form,
  }));
}

/**
 * The prose in a text of Cline's making.
 * @param latest The call that the text answers, or the last of its step.
 */
export function framedProse(text: string, frame: Frame, latest: Action | undefined): Stretch[] {
  // A heading repeats the question, in which the agent could have spelled the heading's end.
  const isSpelled = frame.words.length > 0 && asString(latest?.input.question)?.includes("] Result:");
  const form = latest?.outcome === "refused" ? "correction" : "typed";
  const said = frame.words.flatMap(({ start, end, isForgeable, isAnswer }): Stretch[] =>
    isForgeable || isSpelled
      ? [{ start, end, form: "relayed" }]
      : typedIn(text, { start, end }, isAnswer ? "answer" : form),
  );
  const untagged = isSpelled ? [] : frame.untagged.flatMap((span) => typedIn(text, span, form));
  return [...beforeWords(text, frame), ...[...said, ...untagged].sort((a, b) => a.start - b.start)];
}
