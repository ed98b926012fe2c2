import { Trait } from "../../bindings/engine.ts";
import { has, type LedgerEvent, textOf } from "../event.ts";
import { leansOnEarlier, type Turn } from "../turns.ts";
import type { Utterance } from "../voice/utterances.ts";
import { titleOf } from "./outline.ts";
import { BINDS, LISTS_OPTIONS } from "./phrasing.ts";

/** The user's words beyond this much of one message are a document, of which only the stressed parts need stay. */
const TYPED_BY_HAND = 700;
/** A shorter statement is a greeting or a label, and not yet the point of a message. */
const TELLING_LENGTH = 40;
/** A message of more statements than this repeats itself, and must not crowd out the rest of the conversation. */
const ORDINARY_MESSAGE = 12;
/** No figure, name or path. */
const PLAIN_WORDS = /^[a-z\s'’,.:!*—-]*$/i;

function isPassingInstruction({ start, end }: Utterance, turn: Turn): boolean {
  return turn.request.length > 0 && end - start <= TYPED_BY_HAND;
}

function byForm(utterance: Utterance, turn: Turn, isNewestTurn: boolean): number {
  // Where the history behind a summary is here too, the originals are the better witness.
  if (utterance.form === "summary") return utterance.origin.step > 1 ? 0.3 : 2;
  if (utterance.carried) return 1.3;
  // A reply that reports work outweighs one that explains or proposes.
  if (utterance === turn.reply) return turn.changedFiles ? 2 : 0.7;
  if (utterance === turn.restatement && !turn.reply) return isNewestTurn ? 1.5 : 1;
  // A turn's last words sum up what was said on the way to them, and often correct it.
  if (utterance.form === "narration")
    return turn.reply || !(isNewestTurn || utterance === turn.utterances.at(-1)) ? 0.4 : 1;
  // After a local command, a harness may answer for the agent.
  if (utterance.form === "reply" && utterance.end - utterance.start < TELLING_LENGTH) return 0;
  if (utterance.form === "plan") return isNewestTurn ? 2.4 : 1.2;
  // A template is the brief for the one request that called it.
  if (utterance.form === "template") return isNewestTurn ? 1.2 : 0.3;
  // The harness sends its system prompt again, but not a short instruction that it gave along the way.
  if (utterance.form === "system") return isPassingInstruction(utterance, turn) ? 4 : 0.25;
  if (utterance.form === "written") return 0.5;
  return utterance.form === "instructions" ? 1.9 : 1;
}

/** People lead with the point and close with what is next, in a message and in each list within it. */
function byPosition(tellingBefore: number, isLast: boolean, siblingsBefore: number): number {
  const fromEnds = tellingBefore === 0 ? 1.6 : tellingBefore === 1 || isLast ? 1.15 : 1;
  return fromEnds / (1 + siblingsBefore * 0.03);
}

function byShape(event: LedgerEvent): number {
  if (has(event, Trait.code)) return event.kind === "plan" ? 0.6 : 0.4;
  if (has(event, Trait.tableRow)) return 0.7;
  if (event.speaker !== "agent" || event.kind === "decision" || has(event, Trait.listItem)) return 1;
  // A few plain words acknowledge, and a lead-in promises what may not follow.
  if (event.end - event.start < TELLING_LENGTH && PLAIN_WORDS.test(textOf(event))) return 0.4;
  return has(event, Trait.leadIn) && event.kind === "finding" && PLAIN_WORDS.test(textOf(event)) ? 0.6 : 1;
}

/** Of a long text that nobody typed, what binds is what matters, and what several templates insist on is a convention. */
function byForce(event: LedgerEvent): number {
  if (event.kind === "summary-line") return BINDS.test(textOf(event)) ? 3 : has(event, Trait.ruleCue) ? 1.5 : 1;
  if (event.kind !== "injected") return 1;
  if (BINDS.test(textOf(event))) return has(event, Trait.repeat) ? 27 : 2.2;
  return has(event, Trait.ruleCue) ? 1 : 0.5;
}

/** Once the conversation has moved on, a way that was only offered misleads more than it tells. */
function isMereOption(event: LedgerEvent): boolean {
  const parent = event.dependsOn[0];
  return [event, parent, parent?.dependsOn[0]].some((line) => line && LISTS_OPTIONS.test(textOf(line)));
}

function weighUsersWords(
  { form, start, origin, statements, carried }: Utterance,
  turn: Turn,
  isNewestTurn: boolean,
): void {
  // A message that pastes divide is still one message.
  const isOwn = (said: Utterance): boolean => said.origin === origin && !carried && said.form !== "paste";
  const opening = turn.request.slice(0, 8).find(isOwn)?.start ?? start;
  const closing = (turn.request.slice(-8).findLast(isOwn)?.statements ?? statements).at(-1);
  for (const event of statements) {
    if (event.start - opening > TYPED_BY_HAND && event !== closing) {
      event.prominence *= event.kind === "constraint" ? 0.4 : 0.22;
    }
    // "This is the console:" says nothing once the paste has gone.
    if (
      event === statements.at(-1) &&
      has(event, Trait.leadIn) &&
      event.end - event.start < TELLING_LENGTH &&
      !isNewestTurn
    )
      event.prominence *= 0.1;
    if (form === "answer") event.prominence *= 0.6;
    else if (has(event, Trait.question)) event.prominence *= turn.reply && !turn.changedFiles ? 0.4 : 1;
    // A few words that ask nothing and set no work going are an instruction, whatever their language.
    else if (event.kind === "request" && turn.actions.length === 0 && statements.length <= 2 && !carried)
      event.prominence *= 2;
  }
}

function weighOthersWords(utterance: Utterance, byRole: number, isLastWord: boolean): void {
  const { statements } = utterance;
  const whole =
    byRole * (isLastWord ? 1.8 : 1) * Math.min(1, Math.sqrt(Math.sqrt(ORDINARY_MESSAGE / statements.length)));
  let siblingsBefore = 0;
  let tellingBefore = 0;
  statements.forEach((event, at) => {
    const parent = event.dependsOn[0];
    siblingsBefore = parent && parent === statements[at - 1]?.dependsOn[0] ? siblingsBefore + 1 : 0;
    if (event.prominence > 0 && event.end - event.start >= TELLING_LENGTH) {
      event.prominence *= byPosition(tellingBefore++, at === statements.length - 1, siblingsBefore);
    }
    // A paste opens with the error and goes on with the stack.
    if (utterance.form === "paste" && !has(event, Trait.listItem | Trait.failureCue)) event.prominence /= 1 + at / 2;
    // A choice outlasts the reply that it was made in.
    const isChoice = event.kind === "decision" && utterance.form === "reply";
    event.prominence *= (isChoice ? Math.max(whole, 1.4) : whole) * byShape(event) * byForce(event);
    if (!isLastWord && utterance.form === "reply" && isMereOption(event)) event.prominence *= 0.4;
  });
  // A plan's title names the aim of all the work that follows it.
  const title = titleOf(utterance);
  if (!title) return;
  title.prominence = 4;
  // The harness's words lead up to it, and only the first say something: where the plan is saved.
  for (const event of statements.slice(1, statements.indexOf(title))) event.prominence = 0;
}

function stress(statements: readonly LedgerEvent[] | undefined, factor: number): void {
  for (const event of statements ?? []) event.prominence *= factor;
}

/** After "yes, do it", the proposal is the task, and its code is what was agreed. */
function stressProposal(proposing: Turn, next: Turn, isNewest: boolean): void {
  if (proposing.changedFiles || !leansOnEarlier(next) || !(isNewest || next.changedFiles)) return;
  stress(proposing.reply?.statements, isNewest ? 2 : 1.6);
  if (isNewest)
    stress(
      proposing.reply?.statements.filter((event) => has(event, Trait.code)),
      1.75,
    );
}

/** Weighs each statement by where it stands in its message, its turn and the conversation. */
export function weighProminence(turns: readonly Turn[]): void {
  const newest = turns.at(-1);
  const lastWord = turns.findLast(({ reply }) => reply)?.reply;
  turns.forEach((turn, at) => {
    for (const utterance of turn.utterances) {
      if (utterance.statements[0]?.speaker === "user") weighUsersWords(utterance, turn, turn === newest);
      else weighOthersWords(utterance, byForm(utterance, turn, turn === newest), utterance === lastWord);
    }
    const next = turns[at + 1];
    if (next) stressProposal(turn, next, next === newest);
  });
  // The opening request says what it is all for, and the agent's last words where it has got to.
  stress(turns[1]?.request[0]?.statements.slice(0, 1), 3);
  if (newest?.reply) stress(newest.reply.statements, 1.4);
  else stress(newest?.utterances.findLast(({ form }) => form === "narration")?.statements, 2);
}
