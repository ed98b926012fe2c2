import type { LedgerEvent } from "./event.ts";
import { type Check, stillFails } from "./state/checks.ts";
import { type Action, onlyLooks } from "./tools/action.ts";
import { holds, type Turn } from "./turns.ts";

export type OpenQuestion =
  /** The agent asked, and the user has not answered. */
  | { readonly type: "asked"; readonly question: LedgerEvent }
  | { readonly type: "failing"; readonly check: Check }
  | { readonly type: "failed"; readonly action: Action };

/** Where the work of a turn stands. */
export interface Status {
  /** The last check with a verdict. Never a claim. */
  readonly verified: Check | undefined;
  readonly open: OpenQuestion | undefined;
}

const CLOSING_STATEMENTS = 3;

function openQuestion(turn: Turn, checks: readonly Check[]): OpenQuestion | undefined {
  const question = turn.reply?.statements.slice(-CLOSING_STATEMENTS).findLast(({ kind }) => kind === "question");
  const failing = checks.find((check) => stillFails(check) && holds(turn, check.action));
  if (question) return { type: "asked", question };
  if (failing) return { type: "failing", check: failing };
  const last = turn.actions.at(-1);
  if (!turn.reply && last?.outcome === "failed" && !onlyLooks(last) && !checks.some(({ action }) => action === last))
    return { type: "failed", action: last };
  return undefined;
}

export function statusOf(turn: Turn, checks: readonly Check[]): Status {
  const proves = ({ verdict, overtaken, categories }: Check): boolean =>
    !overtaken &&
    (verdict === "failed" || (verdict === "passed" && categories.some((category) => category !== "format")));
  return { verified: checks.find(proves), open: openQuestion(turn, checks) };
}
