import { claimsIn } from "../../ledger/claims.ts";
import { textOf } from "../../ledger/event.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type Check, stillFails } from "../../ledger/state/checks.ts";
import { holdsProse, isScratch } from "../../ledger/state/file-kinds.ts";
import { hidesCalls, isCheck, madeBy, runsGit } from "../../ledger/tools/action.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { excerpt, type Piece } from "../block.ts";
import type { Page } from "../page.ts";
import type { Section } from "../section.ts";
import { changesSince, commandPieces, pathList, pointerPiece } from "./describe.ts";
import { newestNote } from "./note.ts";
import { commitPieces } from "./state.ts";

/** A task by such a name may run checks of any kind. */
const RUNS_ALL = /\b(?:check|ci|verify|validate|all|precommit)\b/;

/** Whether the tool calls are all that was done. A helper's own calls are not among them. */
function showsAll({ isWhole, actions }: Ledger): boolean {
  return isWhole && !actions.all.some((action) => action.role === "delegate" || hidesCalls(action));
}

function againstCheck(record: Ledger, category: "test" | "build" | "lint" | "types"): Piece[] {
  const local = record.checks.filter(({ isRemote, overtaken }) => !isRemote && !overtaken);
  const ofKind = local.filter(({ categories }) => categories.includes(category));
  const check = ofKind.find((each) => stillFails(each) && each.editsSince === ofKind[0]?.editsSince) ?? ofKind[0];
  if (!check) return showsAll(record) && !record.actions.all.some(isCheck) ? ["no run of a known check was seen"] : [];
  const mayCover = ({ action, command, verdict }: Check): boolean =>
    verdict !== "failed" && RUNS_ALL.test(action.target.slice(command.start, command.end));
  if (local.slice(0, local.indexOf(check)).some(mayCover)) return [];
  const command = [...commandPieces(check.action, check.command), pointerPiece(check.action)];
  // A pass that edits have outdated contradicts nothing, and the checks say how stale it is.
  if (!stillFails(check)) return [];
  // Of several checks in one line, only a count of failed tests shows which it was.
  const isPlain =
    new Set(check.categories).size === 1 ||
    (category === "test" && check.findings.summary.some((line) => /\d fail|^FAIL/.test(textOf(line))));
  if (!isPlain) return [];
  const when = check.baseline
    ? ", as it did without the edits"
    : check.editsSince > 0
      ? `, with ${changesSince(check)} since`
      : "";
  return ["the last run of ", ...command, ` failed${when}`];
}

function againstPush(record: Ledger): Piece[] {
  const { commits, lastPush } = record.repository.checkout;
  const commit = commits.at(-1);
  if (lastPush?.ok === false && !commit?.pushed) return ["the last push failed"];
  if (commit?.pushed === false) return ["no push was seen after", ...commitPieces(commit)];
  const mayHavePushed = record.actions.all.some((action) => runsGit(action, "push") || action.call.kind === "effect");
  return showsAll(record) && !commit && !mayHavePushed ? ["no push was seen"] : [];
}

/** That one thing was committed is no claim about the others. */
function againstCommit(page: Page, record: Ledger, words: string): Piece[] {
  const { changedSince, checkout } = record.repository;
  const changed = changedSince.filter((path) => !isScratch(path));
  const isBelied = /\b(?:all|everything)\b/i.test(words) || (checkout.commits.length === 0 && showsAll(record));
  return isBelied && changed.length > 0
    ? ["no commit was seen of the last changes to ", ...pathList(page, changed)]
    : [];
}

/** Lines for the claims of a note or a summary that the tool calls don't bear out. */
function contradictions(page: Page, record: Ledger, whose: string, text: string): Piece[][] {
  return [...claimsIn(text)].flatMap(([topic, words]) => {
    const evidence =
      topic === "push"
        ? againstPush(record)
        : topic === "commit"
          ? againstCommit(page, record, words)
          : againstCheck(record, topic);
    return evidence.length > 0 ? [[`The ${whose} says "`, excerpt(words), '", but ', ...evidence, "."]] : [];
  });
}

function sinceNote(page: Page, said: Utterance): Piece[][] {
  const since = page.ledger.actions.all.filter(({ call }) => call.origin.sequence > said.origin.sequence);
  const edits = since.filter((action) => madeBy(action).some(({ path }) => !isScratch(path)));
  const paths = edits
    .flatMap(madeBy)
    .map(({ path }) => path)
    .reverse();
  const last = edits.at(-1);
  if (!last) return [];
  const isUnchecked = !since.slice(since.indexOf(last)).some(isCheck) && !paths.every(holdsProse);
  return [["Since the note: changed ", ...pathList(page, paths), isUnchecked ? ". No check has run since." : "."]];
}

/** The agent supplies the meaning, and the tool calls the proof. */
export const corrections: Section = {
  name: "corrections",
  heading: "## Against the record",
  draft(page, heading): void {
    const { ledger, setting } = page;
    const { said, record } = newestNote(page) ?? { record: ledger };
    const lines = [
      ...contradictions(page, ledger, "summary", setting.summary ?? ""),
      ...(said ? contradictions(page, record, "note", said.origin.text.slice(said.start, said.end)) : []),
      ...(said && record === ledger ? sinceNote(page, said) : []),
    ];
    for (const head of lines) page.add(heading, { head, tier: "note" });
  },
  // They are worked out afresh for each packet.
  readBack: () => [],
};
