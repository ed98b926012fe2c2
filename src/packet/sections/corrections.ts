import { claimsIn, type Topic } from "../../ledger/claims.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { stillFails } from "../../ledger/state/checks.ts";
import { holdsProse, isScratch } from "../../ledger/state/file-kinds.ts";
import { isCheck, runsGit, tookEffect } from "../../ledger/tools/action.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import { excerpt, type Piece } from "../block.ts";
import { type Page, plural } from "../page.ts";
import type { Section } from "../section.ts";
import { commandPieces, pathList, pointerPiece } from "./describe.ts";
import { newestNote } from "./note.ts";
import { commitPieces } from "./state.ts";

/** Whether the tool calls go back to the start. Behind a summary or a packet, what is not seen may still have been. */
function isComplete({ utterances }: Ledger): boolean {
  return !utterances.some(({ form, carried }) => carried || form === "summary");
}

function againstCheck(record: Ledger, category: "test" | "build" | "lint"): Piece[] {
  const ofKind = record.checks.filter(({ categories }) => categories.includes(category));
  const check = ofKind.find(stillFails) ?? ofKind[0];
  // A script or a task runner may have run one under any name.
  if (!check) return isComplete(record) && record.checks.length === 0 ? ["no run of a known check was seen"] : [];
  const command = [...commandPieces(check.action, check.command), pointerPiece(check.action)];
  const edits = plural(check.editsSince, "edit");
  if (stillFails(check))
    return ["the last run of ", ...command, check.editsSince > 0 ? ` failed, ${edits} ago` : " failed"];
  return check.editsSince > 0 && !check.onlyDocsSince ? [...command, ` last ran ${edits} ago`] : [];
}

function againstPush(record: Ledger): Piece[] {
  const { commits, lastPush } = record.repository;
  const commit = commits.at(-1);
  if (lastPush?.ok === false) return ["the last push failed"];
  if (commit?.pushed === false) return ["no push was seen after", ...commitPieces(commit)];
  return isComplete(record) && !commit && !record.actions.all.some((action) => runsGit(action, "push"))
    ? ["no push was seen"]
    : [];
}

function againstCommit(page: Page, record: Ledger): Piece[] {
  const changed = record.repository.changedSince.filter((path) => !isScratch(path));
  return changed.length > 0 ? ["no commit was seen of the last changes to ", ...pathList(page, changed)] : [];
}

function against(page: Page, record: Ledger, topic: Topic): Piece[] {
  if (topic === "push") return againstPush(record);
  return topic === "commit" ? againstCommit(page, record) : againstCheck(record, topic);
}

/** Lines for the claims of a note or a summary that the tool calls don't bear out. */
function contradictions(page: Page, record: Ledger, whose: string, text: string): Piece[][] {
  return [...claimsIn(text)].flatMap(([topic, words]) => {
    const evidence = against(page, record, topic);
    return evidence.length > 0 ? [[`The ${whose} says "`, excerpt(words), '", but ', ...evidence, "."]] : [];
  });
}

function sinceNote(page: Page, said: Utterance): Piece[][] {
  const since = page.ledger.actions.all.filter(({ call }) => call.origin.sequence > said.origin.sequence);
  const edits = since.filter((action) => tookEffect(action) && action.writes.some(({ path }) => !isScratch(path)));
  const paths = edits.flatMap(({ writes }) => writes.map(({ path }) => path)).reverse();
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
