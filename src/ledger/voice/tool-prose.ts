import type { Span } from "../../span.ts";
import { asArray, asRecord, asString } from "../../transcript/json.ts";
import type { Origin } from "../origin.ts";
import { type Action, bodyText, type Output, runsGit } from "../tools/action.ts";
import { ARGUMENTS, firstString } from "../tools/table.ts";
import type { Form, Stretch } from "./form.ts";
import { splitPastes } from "./paste.ts";

export interface PlacedStretch extends Stretch {
  readonly origin: Origin;
}

const REFUSAL_WORDS = /(?:the user said|with the following feedback):\s*/;
const ANSWERS_OPENING = /^(?:User has answered your questions|Your questions have been answered|The user answered: ")/;
/** A question, its answer, and perhaps what the user noted beside the answer. */
const ANSWER =
  /"([^\n]{1,1000}?)"="(.{0,4000}?)"(?: user notes: (.{1,4000}?)(?=, "[^\n]{1,1000}?"="|\. (?:You can now|Read the answers)|$)|(?=, "|\. | selected |$))/dgs;
const MOST_ANSWERS_LENGTH = 20_000;
/** In characters. A longer label says by itself what was chosen. */
const BARE_LABEL = 12;
const APPROVED_PLAN = /^## Approved Plan.*\s+/m;
const TRAILER = /\n(?:[A-Z][a-z]+(?:-[A-Za-z]+){1,3}: |🤖)/;
const INSTRUCTION_FILE = /(?:^|\/)(?:(?:AGENTS|CLAUDE|GEMINI|CONTRIBUTING|copilot-instructions)\.md|\.cursorrules)$/;
const RECEIPT = /^(?:\{.{0,200}$|\{"success":true,)/s;
const HEREDOC = /<<-?\s?['"]?(\w{1,20})['"]?\n/;

/** Where an argument's value lies in the call's text. */
export function argument({ call }: Action, value: string | undefined, form: Form): PlacedStretch[] {
  const { origin } = call;
  const start = value ? origin.text.slice(0, call.end).indexOf(value, call.start) : -1;
  return value && start >= 0 ? [{ origin, start, end: start + value.length, form }] : [];
}

function typedIn(origin: Origin, span: Span, form: Form): PlacedStretch[] {
  return splitPastes(origin.text, span).map((stretch) => ({
    ...stretch,
    origin,
    form: stretch.form === "typed" ? form : stretch.form,
  }));
}

/** Any tool could print a refusal's wording, so the words are the user's only under the format's error flag. */
function refusalWords({ origin, body }: Output): PlacedStretch[] {
  const flagged = origin.part.type === "result" && origin.part.failed;
  const marker = flagged ? REFUSAL_WORDS.exec(origin.text.slice(0, 400)) : null;
  // Declining a question tool makes the harness write on the user's behalf.
  if (marker && /^The user wants to clarify/.test(origin.text.slice(marker.index + marker[0].length))) return [];
  return marker ? typedIn(origin, { start: marker.index + marker[0].length, end: body.end }, "correction") : [];
}

function questionsIn(action: Action): PlacedStretch[] {
  const questions = [action.input, ...asArray(action.input.questions).map(asRecord)];
  // An answer such as "the first one" needs the options, which a written call holds as one text.
  const options =
    action.call.origin.part.type === "text" ? (action.input.options ?? action.input.follow_up) : undefined;
  return [...questions.map(({ question }) => question), options].flatMap((each) =>
    argument(action, asString(each), "asked"),
  );
}

function answers(action: Action, { origin, body }: Output): PlacedStretch[] {
  if (!ANSWERS_OPENING.test(origin.text)) return [...questionsIn(action), ...typedIn(origin, body, "answer")];
  return [...origin.text.slice(0, MOST_ANSWERS_LENGTH).matchAll(ANSWER)].flatMap((match) => {
    const [, asked, answer = "", notes] = match;
    const group = (at: number, form: Form): PlacedStretch => {
      const [start, end] = match.indices?.[at] ?? [0, 0];
      return { origin, start, end, form };
    };
    const meaning = answer.length > BARE_LABEL ? [] : argument(action, descriptionOf(action, asked, answer), "asked");
    const noted = notes === undefined || notes.trim() === answer.trim() ? [] : [group(3, "answer")];
    return [group(1, "asked"), ...meaning, group(2, "answer"), ...noted];
  });
}

/** An option's label, such as "Option C", often says little without this. */
function descriptionOf({ input }: Action, asked: string | undefined, answer: string): string | undefined {
  const { options } = asRecord(asArray(input.questions).find((each) => asRecord(each).question === asked));
  return asString(asRecord(asArray(options).find((each) => asRecord(each).label === answer)).description);
}

function approvedPlan(action: Action, { origin, body }: Output): PlacedStretch[] {
  const heading = APPROVED_PLAN.exec(origin.text);
  if (heading) return [{ origin, start: heading.index + heading[0].length, end: body.end, form: "plan" }];
  return argument(action, asString(action.input.plan), "plan");
}

/** A commit's or a pull request's body often holds the only statement of a reason. Its subject is shown anyway. */
function heredocBody(action: Action): PlacedStretch[] {
  const commits = runsGit(action, "commit");
  if (!commits && action.call.kind !== "effect") return [];
  const opening = HEREDOC.exec(action.target);
  if (!opening || action.writes.length > 0) return [];
  const first = opening.index + opening[0].length;
  const start = commits ? action.target.indexOf("\n", first) : first;
  const body = action.target.slice(start, action.target.indexOf(`\n${opening[1]}`, start));
  return argument(action, body.split(TRAILER, 1)[0]?.trim(), "written");
}

/**
 * The prose that reaches the conversation through a tool: refusals, answers, plans, reports and templates.
 * @param tagsWords Whether the harness tags the user's words, so that the rest of the result holds none.
 */
export function toolProse(action: Action, output: Output, tagsWords: boolean): PlacedStretch[] {
  if (action.outcome === "refused") return tagsWords ? [] : refusalWords(output);
  if (action.outcome !== "ok") return [];
  if (action.reads.length === 1 && action.effects.length <= 2 && INSTRUCTION_FILE.test(action.reads[0]?.path ?? "")) {
    return [{ origin: output.origin, form: "instructions", ...output.body }];
  }
  switch (action.role) {
    case "ask":
      return tagsWords ? questionsIn(action) : answers(action, output);
    case "plan":
      return approvedPlan(action, output);
    case "delegate":
      // Starting a subagent gives only a receipt.
      if (output.runningAs !== undefined || RECEIPT.test(bodyText(output))) return [];
      return [{ origin: output.origin, form: "report", ...output.body }];
    case "skill":
      // Claude Code's result is only a receipt.
      if (bodyText(output).startsWith("Launching skill")) return [];
      return [{ origin: output.origin, form: "skill", ...output.body }];
    case "outside":
      return argument(action, firstString(action.input, ARGUMENTS.body), "written");
    default:
      return output === action.outputs[0] ? heredocBody(action) : [];
  }
}
