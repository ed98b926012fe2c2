import { type Action, isUsers, tookEffect } from "./tools/action.ts";
import { SPEAKER_OF } from "./voice/form.ts";
import { isLoneCommand, isSmallTalk } from "./voice/small-talk.ts";
import type { Utterance } from "./voice/utterances.ts";

/** A request and all that followed it, up to the next request. What precedes the first request is a turn too. */
export interface Turn {
  /** Utterances and actions in the order in which they happened. */
  readonly timeline: (Utterance | Action)[];
  readonly utterances: Utterance[];
  readonly actions: Action[];
  /** The words that opened it. */
  readonly request: Utterance[];
  /** The agent's first words, in which it says what it took the request to mean. */
  restatement: Utterance | undefined;
  /** The agent's closing words, where it handed back to the user. */
  reply: Utterance | undefined;
  changedFiles: boolean;
  /** Whether the agent did anything about the request. An earlier packet says so in a computed line after it. */
  wasActedOn: boolean;
}

/** In tool calls. An agent may look up a command that it doesn't know. */
const BRIEF_LOOK = 3;

/** Whether its request is small talk, or a slash command that set off no work, as when it is mistyped. */
export function asksNothing({ request, actions, changedFiles }: Turn): boolean {
  const isIdle = !changedFiles && actions.length <= BRIEF_LOOK;
  return request.length > 0 && request.every((said) => isSmallTalk(said) || (isIdle && isLoneCommand(said)));
}

export function isAction(moment: Utterance | Action): moment is Action {
  return "call" in moment;
}

export function holds({ actions }: Turn, { call: { origin } }: Action): boolean {
  const [first] = actions;
  const last = actions.at(-1);
  return (
    !!first && !!last && first.call.origin.sequence <= origin.sequence && origin.sequence <= last.call.origin.sequence
  );
}

function emptyTurn(): Turn {
  return {
    timeline: [],
    utterances: [],
    actions: [],
    request: [],
    restatement: undefined,
    reply: undefined,
    changedFiles: false,
    wasActedOn: false,
  };
}

function isRequest({ form, action, carried }: Utterance): boolean {
  if (form === "plan") return action === undefined && (carried === undefined || carried.section === "goal");
  return form === "paste" || (SPEAKER_OF[form] === "user" && form !== "answer");
}

function addAction(turn: Turn, action: Action): void {
  turn.timeline.push(action);
  turn.actions.push(action);
  turn.changedFiles ||= action.writes.length > 0 && tookEffect(action);
  if (isUsers(action)) return;
  turn.reply = undefined;
  turn.wasActedOn = true;
}

function addUtterance(turn: Turn, utterance: Utterance): void {
  turn.timeline.push(utterance);
  turn.utterances.push(utterance);
  if (isRequest(utterance)) turn.request.push(utterance);
  turn.wasActedOn ||= utterance.form === "record";
  if (utterance.form === "narration" && turn.actions.length === 0) turn.restatement ??= utterance;
  // After a local command the harness may add a token reply, which must not displace the real one.
  const length = ({ start, end }: Utterance): number => end - start;
  if (utterance.form === "reply" && !(turn.reply && length(utterance) < 30)) turn.reply = utterance;
}

export function groupTurns(utterances: readonly Utterance[], actions: readonly Action[]): Turn[] {
  let turn = emptyTurn();
  const turns = [turn];
  let agentHasActed = true;
  let next = 0;

  function addActionsUpTo(sequence: number): void {
    for (let action = actions[next]; action && action.call.origin.sequence <= sequence; action = actions[++next]) {
      addAction(turn, action);
      agentHasActed ||= !isUsers(action);
    }
  }

  for (const utterance of utterances) {
    // A command may stand in the very text that announces it.
    addActionsUpTo(utterance.origin.sequence - Number(utterance.form === "narration"));
    if (isRequest(utterance)) {
      const follows =
        utterance.carried !== undefined && utterance.carried.pointer !== turn.request[0]?.carried?.pointer;
      const afterCarried = utterance.carried === undefined && turn.request[0]?.carried !== undefined;
      const isNextMessage = utterance.origin.message !== turn.request.at(-1)?.origin.message;
      if (agentHasActed || follows || afterCarried || (isNextMessage && asksNothing(turn))) {
        turn = emptyTurn();
        turns.push(turn);
      }
      agentHasActed = false;
    } else if (SPEAKER_OF[utterance.form] === "agent" || utterance.form === "summary") agentHasActed = true;
    addUtterance(turn, utterance);
  }
  addActionsUpTo(Number.POSITIVE_INFINITY);
  return turns;
}
