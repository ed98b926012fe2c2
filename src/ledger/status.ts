import type { LedgerEvent } from "./event.ts";
import { type Check, stillFails, verdictOf } from "./state/checks.ts";
import type { OutputEvents } from "./state/output-events.ts";
import { type Action, isCheck, onlyLooks, tookEffect } from "./tools/action.ts";
import { holds, type Turn } from "./turns.ts";

export type OpenQuestion =
  /** The agent asked, and the user has not answered. */
  | { readonly type: "asked"; readonly question: LedgerEvent }
  | { readonly type: "failing"; readonly check: Check }
  | { readonly type: "failed"; readonly action: Action };

/** Where the work of a turn stands. */
export interface Status {
  /** The last check with a verdict. Never a claim. */
  readonly verified: Action | undefined;
  readonly open: OpenQuestion | undefined;
}

const CLOSING_STATEMENTS = 3;

function proves(action: Action, outputs: OutputEvents): boolean {
  if (action.outcome !== "ok" && action.outcome !== "failed") return false;
  return isCheck(action) && verdictOf(action, outputs.findings(action)) !== undefined;
}

function openQuestion(turn: Turn, checks: readonly Check[]): OpenQuestion | undefined {
  const question = turn.reply?.statements.slice(-CLOSING_STATEMENTS).findLast(({ kind }) => kind === "question");
  const failing = checks.find((check) => stillFails(check) && holds(turn, check.action));
  if (question) return { type: "asked", question };
  if (failing) return { type: "failing", check: failing };
  const last = turn.actions.at(-1);
  if (!turn.reply && last?.outcome === "failed" && !onlyLooks(last) && !tookEffect(last))
    return { type: "failed", action: last };
  return undefined;
}

export function statusOf(turn: Turn, checks: readonly Check[], outputs: OutputEvents): Status {
  return {
    verified: turn.actions.findLast((action) => proves(action, outputs)),
    open: openQuestion(turn, checks),
  };
}
