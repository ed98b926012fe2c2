import type { LedgerEvent } from "../event.ts";
import type { OutputEvents } from "../state/output-events.ts";
import type { Action } from "../tools/action.ts";
import { isAction, type Turn } from "../turns.ts";
import { SPEAKER_OF } from "../voice/form.ts";
import type { Utterance } from "../voice/utterances.ts";
import { linkAnswer } from "./answers.ts";
import { linkEvidence } from "./evidence.ts";
import { Revisions } from "./revisions.ts";

/** How much of the newest request is the goal that must stay, before the rest competes like other words. */
const GOAL_LENGTH = 500;
const REPORT_LENGTH = 120;
const EXPLAINED_AGE = 4;
/** An announcement this long says how or why, which its call doesn't. */
const TELLING_ANNOUNCEMENT = 110;

function isBareAnnouncement({ kind, start, end }: LedgerEvent): boolean {
  return kind === "narration" && end - start < TELLING_ANNOUNCEMENT;
}

function markGoal({ request }: Turn): void {
  let length = 0;
  const own = request.filter(({ form }) => form !== "paste");
  for (const { statements } of own.length > 0 ? own : request) {
    for (const event of statements) {
      if (length > GOAL_LENGTH) return;
      length += event.end - event.start;
      event.mustPreserve = true;
      if (event.kind === "request") event.kind = "goal";
    }
  }
}

/** Without how the agent's answer opens, finished work would read as open. */
function markReport({ statements }: Utterance): void {
  let length = 0;
  for (const event of statements) {
    if (length > REPORT_LENGTH) return;
    length += event.end - event.start;
    event.mustPreserve ||= event.prominence > 0;
  }
}

/** Links statements across messages: answers to questions, decisions to evidence, announcements to their calls. */
export function linkDialogue(turns: readonly Turn[], outputs: OutputEvents, lastStep: number): void {
  const revisions = new Revisions();
  const done: Action[] = [];
  let agentsLast: Utterance | undefined;
  let announced: LedgerEvent[] = [];

  for (const [at, turn] of turns.entries()) {
    for (const moment of turn.timeline) {
      if (isAction(moment)) {
        // An edit shows what changed but not why, so the newest ones keep their announcements.
        const explains = moment.writes.length > 0 && lastStep - moment.call.origin.step <= EXPLAINED_AGE;
        for (const event of explains ? [] : announced) event.supersededBy = moment.call;
        announced = [];
        agentsLast = undefined;
        done.push(moment);
      } else if (SPEAKER_OF[moment.form] === "user") {
        if (agentsLast) linkAnswer(moment, agentsLast, turns[at - 2]?.reply);
        if (moment.action?.outcome === "refused") moment.statements[0]?.dependsOn.push(moment.action.call);
        for (const event of moment.statements) revisions.note(event);
        agentsLast = undefined;
      } else if (SPEAKER_OF[moment.form] === "agent") {
        agentsLast = moment.form === "reply" ? (turn.reply ?? moment) : moment;
        announced =
          moment === turns.at(-1)?.restatement && !turn.reply ? [] : moment.statements.filter(isBareAnnouncement);
        for (const event of moment.statements) if (event.kind === "decision") linkEvidence(event, done, outputs);
      }
    }
  }
  const newest = turns.at(-1);
  if (newest) markGoal(newest);
  if (newest?.reply) markReport(newest.reply);
}
