import { Trait } from "../../bindings/engine.ts";
import { keepShape } from "../../shapes.ts";
import { has, type LedgerEvent } from "../event.ts";
import type { OutputEvents } from "../state/output-events.ts";
import { type Action, isUsers, onlyLooks } from "../tools/action.ts";
import { isAction, type Turn } from "../turns.ts";
import { SPEAKER_OF } from "../voice/form.ts";
import type { Utterance } from "../voice/utterances.ts";
import { linkAnswer } from "./answers.ts";
import { linkEvidence } from "./evidence.ts";
import { Revisions } from "./revisions.ts";

/** A shorter opening, such as "Good question.", is not yet the answer, and nor is a lead-in. */
const CURT = 20;
const EXPLAINED_AGE = 4;
/** An announcement this long says how or why, which its call doesn't, until a reply or a note tells what came of it. */
const TELLING_ANNOUNCEMENT = 110;

function isBareAnnouncement({ kind, start, end }: LedgerEvent, isReported: boolean): boolean {
  return kind === "narration" && (isReported || end - start < TELLING_ANNOUNCEMENT);
}

/** A question keeps its answer, "can we do:" what was pasted after it, and a command's arguments its name. */
function linkRequest({ request, reply }: Turn): void {
  const answer = reply?.statements.find(
    (event) => event.standsAlone && !event.supersededBy && event.end - event.start > CURT && !has(event, Trait.leadIn),
  );
  request.forEach(({ form, origin, statements }, at) => {
    if (SPEAKER_OF[form] !== "user") return;
    const last = statements.at(-1);
    const pasted = request[at + 1]?.form === "paste" ? request[at + 1]?.statements[0] : undefined;
    if (last && pasted && has(last, Trait.leadIn)) last.dependsOn.push(pasted);
    const before = request[at - 1];
    const command = before?.form === "command" && before.origin === origin ? before.statements[0] : undefined;
    for (const event of statements) {
      if (command) event.dependsOn.push(command);
      if (answer && event.kind === "request" && has(event, Trait.question)) event.dependsOn.push(answer);
    }
  });
}

/** Links statements across messages: answers to questions, decisions to evidence, announcements to their calls. */
export function linkDialogue(turns: readonly Turn[], outputs: OutputEvents, lastStep: number): void {
  const revisions = keepShape(new Revisions());
  const done: Action[] = [];
  let agentsLast: Utterance | undefined;
  /** Set where the chosen option's description stands between a question and its answer. */
  let question: LedgerEvent | undefined;
  let announced: LedgerEvent[] = [];

  for (const [at, turn] of turns.entries()) {
    const report = turn.reply ?? turn.utterances.findLast(({ form }) => form === "note");
    for (const moment of turn.timeline) {
      if (isAction(moment)) {
        done.push(moment);
        // The user may run a command before answering.
        if (isUsers(moment)) continue;
        // An edit or a look shows what but not why, so the newest ones keep their announcements.
        const explains =
          (moment.writes.length > 0 || onlyLooks(moment)) && lastStep - moment.call.origin.step <= EXPLAINED_AGE;
        if (!explains) for (const event of announced) event.supersededBy = moment.call;
        announced = [];
        agentsLast = undefined;
      } else if (SPEAKER_OF[moment.form] === "user") {
        if (agentsLast) linkAnswer(moment, agentsLast, turns[at - 2]?.reply);
        if (moment.action?.outcome === "refused") moment.statements[0]?.dependsOn.push(moment.action.call);
        if (moment.form === "answer" && question) moment.statements[0]?.dependsOn.push(question);
        revisions.noteTyped(moment.statements);
        question = undefined;
        agentsLast = undefined;
      } else if (moment.form === "instructions" || moment.form === "skill") {
        revisions.noteBrief(moment.statements);
      } else if (SPEAKER_OF[moment.form] === "agent" && moment.form !== "note") {
        revisions.noteClaims(moment.statements);
        const describesOption =
          agentsLast?.form === "asked" && agentsLast.origin !== moment.origin && moment.form === "asked";
        question = describesOption ? agentsLast?.statements.at(-1) : undefined;
        if (describesOption) for (const event of moment.statements) event.standsAlone = false;
        agentsLast = moment.form === "reply" ? (turn.reply ?? moment) : moment;
        const isReported = report !== undefined && report.origin.sequence > moment.origin.sequence;
        const restates = moment === turns.at(-1)?.restatement && !isReported;
        announced = restates ? [] : moment.statements.filter((event) => isBareAnnouncement(event, isReported));
        for (const event of moment.statements) if (event.kind === "decision") linkEvidence(event, done, outputs);
      }
    }
  }
  // The newest request and its reply are both shown in any case.
  for (const turn of turns.slice(0, -1)) linkRequest(turn);
}
