import { CUT_OFF } from "../../harnesses/cline.ts";
import { type Frame, headingOf } from "../../harnesses/cline-frame.ts";
import { STAND_IN_REPLIES } from "../../harnesses/gemini-cli.ts";
import { expandedCommand, isLocalCommand } from "../../harnesses/injected.ts";
import { type Span, trimmed, wholeOf } from "../../span.ts";
import type { TextPart } from "../../transcript/transcript.ts";
import type { CarriedEntry, PacketReader } from "../carried/entries.ts";
import type { LedgerEvent } from "../event.ts";
import type { Origin } from "../origin.ts";
import { type Action, isUsers, type Output } from "../tools/action.ts";
import type { Actions } from "../tools/actions.ts";
import { writersOfPlans } from "./filed-plans.ts";
import type { Form, Stretch } from "./form.ts";
import { framedProse, spokenIn } from "./framed.ts";
import { moveNoticeTest } from "./move-notices.ts";
import { nestedFilesIn } from "./nested-files.ts";
import { findRecap } from "./recap.ts";
import { isLoneCommand } from "./small-talk.ts";
import { relayedIn, splitVoices } from "./split-voices.ts";
import { argument, toolProse } from "./tool-prose.ts";

const SENTENCE_LENGTH = 32;

/** A stretch of prose in one voice, and the statements that it is split into. */
export interface Utterance {
  readonly origin: Origin;
  readonly start: number;
  readonly end: number;
  form: Form;
  readonly statements: LedgerEvent[];
  /** The call that it refuses, answers or was written for. */
  readonly action: Action | undefined;
  /** Set where it comes from an earlier packet. */
  readonly carried: CarriedEntry | undefined;
}

/** Finds all prose in the history, in order, and who each stretch of it belongs to. */
export function readUtterances(origins: readonly Origin[], actions: Actions, readPacket: PacketReader): Utterance[] {
  const utterances: Utterance[] = [];
  /** By step, the part up to which the agent is on its way to a result. A provider's own tool answers within the step. */
  const callingUntil = new Uint32Array((origins.at(-1)?.step ?? 0) + 1);
  const results = new Array<{ action: Action; output: Output } | undefined>(origins.length);
  /** The calls that stand in the agent's text. */
  const written = new Map<Origin, Action[]>();
  const lastOfStep: Action[] = [];
  for (const action of actions.all) {
    const { origin } = action.call;
    if (!isUsers(action) && origin.part.type === "text" && !written.get(origin)?.push(action))
      written.set(origin, [action]);
    const { step } = origin;
    if (actions.frames.size > 0) lastOfStep[step] = action;
    const answer = action.outputs[0]?.origin;
    const until = answer?.step === step && answer.message.role === "assistant" ? answer.sequence : origins.length;
    if (!isUsers(action)) callingUntil[step] = Math.max(callingUntil[step] ?? 0, until);
    for (const output of action.outputs) results[output.origin.sequence] = { action, output };
  }
  const planWriters = writersOfPlans(actions.all);
  const isMoveNotice = moveNoticeTest(origins);
  const pointersSeen = new Set<string>();
  let pointersSeenUpTo = 0;
  let unmarked: Form = "typed";
  let interrupted = false;

  function add(origin: Origin, { start, end, form }: Stretch, action?: Action, carried?: CarriedEntry): void {
    if (start < end) utterances.push({ origin, start, end, form, statements: [], action, carried });
  }

  /** Where the history that a packet was made from is here as well, the originals serve instead. */
  function addPacket(origin: Origin, packet: Stretch): void {
    for (; pointersSeenUpTo < origin.sequence; pointersSeenUpTo++) {
      pointersSeen.add((origins[pointersSeenUpTo] as Origin).pointer);
    }
    const entries = readPacket(origin.text, packet);
    const known = entries.filter(({ pointer }) => pointer !== undefined && pointersSeen.has(pointer));
    const redundant = known.length * 2 > entries.filter(({ pointer }) => pointer !== undefined).length;
    for (const entry of entries) {
      if (!redundant || entry.isPinned) add(origin, entry, undefined, entry);
    }
  }

  /** Whoever stops the answer to a mistyped command objects to nothing. */
  function stopsWork({ step, sequence }: Origin): boolean {
    const said = utterances.findLast(({ origin }) => origin.sequence < sequence);
    if (!said || !isLoneCommand(said)) return step > 0;
    return origins.slice(said.origin.sequence, sequence).some(({ part }) => part.type === "call");
  }

  function addUserText(origin: Origin, part: TextPart): void {
    if (origin.message.followsInterruption) interrupted = stopsWork(origin);
    const local = isLocalCommand(part.text);
    // Only a sentence among its arguments, as after /compact, is meant for the agent.
    const isCommandPart = ({ start, end }: Stretch): boolean =>
      /^\s?<\/command-/.test(part.text.slice(end, end + 12)) && end - start < SENTENCE_LENGTH;
    const stretches = splitVoices(part, origin.message.role === "system" ? "system" : unmarked);
    // A command's arguments go with its name, and are no objection to the work that was stopped.
    const isCommand = local || stretches.some(({ form }) => form === "command");
    for (const stretch of stretches) {
      if (stretch.form === "packet") addPacket(origin, stretch);
      else if (isMoveNotice(part.text, stretch)) add(origin, { ...stretch, form: "notice" });
      else if (stretch.form === "typed" && interrupted && !isCommand) add(origin, { ...stretch, form: "correction" });
      else add(origin, local && isCommandPart(stretch) ? { ...stretch, form: "notice" } : stretch);
      if (stretch.form === "interruption") interrupted = stopsWork(origin);
    }
    const expanded = stretches.some(({ form }) => form === "skill");
    if (expanded) unmarked = "typed";
    else if (expandedCommand(part.text) !== undefined) unmarked = "skill";
  }

  function addAgentText(origin: Origin, { isInterim }: TextPart): void {
    if (STAND_IN_REPLIES.includes(origin.text)) return void add(origin, { ...wholeOf(origin.text), form: "notice" });
    const unrun = actions.passedOver.get(origin)?.map((call) => ({ call }));
    const goesOn = isInterim || origin.sequence < (callingUntil[origin.step] ?? 0);
    const form = unrun || goesOn ? "narration" : "reply";
    const calls: (Action | { call: Span })[] = written.get(origin) ?? [];
    const { text } = origin;
    const addProse = ({ start, end }: Span): void => add(origin, { start, end, form });
    let start = 0;
    for (const action of unrun ? [...calls, ...unrun].sort((a, b) => a.call.start - b.call.start) : calls) {
      addProse(start > 0 ? trimmed(text, start, action.call.start) : { start, end: action.call.start });
      if ("tool" in action) addSpoken(action);
      start = action.call.end;
    }
    const rest = start > 0 ? trimmed(text, start, text.length) : wholeOf(text);
    if (start === 0 || !CUT_OFF.test(text.slice(rest.start, rest.end))) addProse(rest);
  }

  function addSpoken(action: Action | undefined): void {
    for (const stretch of action ? spokenIn(action) : []) add(stretch.origin, stretch);
    if (action && planWriters.has(action))
      for (const plan of argument(action, action.writes[0]?.added, "plan")) add(plan.origin, plan, action);
  }

  function addFramed(origin: Origin, frame: Frame, action: Action | undefined): void {
    for (const stretch of framedProse(origin.text, frame, action)) {
      if (stretch.form === "packet") addPacket(origin, stretch);
      else add(origin, stretch, action);
    }
  }

  function addResult(action: Action, output: Output): void {
    const { origin } = output;
    const frame = actions.frames.get(origin);
    const tagsWords =
      frame !== undefined &&
      (frame.words.length > 0 || origin.part.type === "text" || headingOf(origin.text) !== undefined);
    for (const stretch of toolProse(action, output, tagsWords)) add(stretch.origin, stretch, action);
    if (frame) addFramed(origin, frame, action);
    for (const stretch of relayedIn(origin.text, output.body.end)) add(origin, stretch);
    for (const { start, end } of nestedFilesIn(action, output)) add(origin, { start, end, form: "instructions" });
    // Claude Code acknowledges a skill in the result, and sends its body next as if the user had.
    if (action.role === "skill" && origin.text.startsWith("Launching skill")) unmarked = "skill";
  }

  const recap = findRecap(origins);
  for (const origin of origins) {
    const { part, message } = origin;
    const result = results[origin.sequence];
    if (result) addResult(result.action, result.output);
    else if (origin === recap?.question) add(origin, { ...wholeOf(origin.text), form: "notice" });
    else if (origin === recap?.summary) addUserText(origin, { type: "text", text: origin.text, origin: "summary" });
    else if (message.role === "assistant" && !(part.type === "text" && part.origin)) {
      unmarked = "typed";
      interrupted = false;
      if (part.type === "text") addAgentText(origin, part);
      else addSpoken(actions.byOrigin.get(origin));
    } else if (part.type === "text") {
      const frame = actions.frames.get(origin);
      if (frame) addFramed(origin, frame, lastOfStep[origin.step]);
      else if (message.role === "tool") add(origin, { start: 0, end: part.text.length, form: "notice" });
      else addUserText(origin, part);
    }
  }
  return utterances;
}
