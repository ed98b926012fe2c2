import type { Origin } from "../origin.ts";

const QUESTION = "What did we do so far?";
/** A heading of the summariser's template, or a packet in the summary's place. */
const SUMMARY_OPENING = /^\s{0,8}(?:(?:---\s{1,8})?## (?:Objective|Goal)\r?\n|<context-ledger )/;

/**
 * After a compaction of its own, OpenCode 1 opens the history with a question in the user's role, and the summary as
 * the agent's answer. A user may ask the same, so only the place and the answer's shape tell them apart.
 */
export function findRecap(origins: readonly Origin[]): { question: Origin; summary: Origin } | undefined {
  const question = origins.find(({ message }) => message.role !== "system");
  if (question?.text !== QUESTION) return undefined;
  const summary = origins.find(({ sequence, part }) => sequence > question.sequence && part.type !== "thinking");
  return summary?.message.role === "assistant" && SUMMARY_OPENING.test(summary.text)
    ? { question, summary }
    : undefined;
}
