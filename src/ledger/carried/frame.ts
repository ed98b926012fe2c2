import type { Span } from "../../span.ts";
import type { Form } from "../voice/form.ts";

// Packets live on in users' conversations. Whatever this file has once spelled must stay readable.

export const OPENING_TAG = '<context-ledger v="1">';
export const CLOSING_TAG = "</context-ledger>";

export const HEADINGS = {
  goal: "## Goal",
  pins: "## Pinned",
  state: "## State of play",
  looseEnds: "## Loose ends",
  checks: "## Checks",
  tasks: "## Tasks",
  effects: "## Done outside the repository",
  deadEnds: "## Dead ends",
  files: "## Files changed",
  earlier: "## Earlier turns, oldest first",
  latest: "## Since the goal was set",
  index: "## For look-up: files read or named, with names seen in them",
  commands: "## For look-up: other commands that worked",
} as const;
export type Section = keyof typeof HEADINGS;

/** What stands before the pointer of a quote. Reading a packet back, the first form with a label wins. */
const LABELLED = {
  typed: "user",
  correction: "user, stopping the agent",
  answer: "user",
  command: "user",
  paste: "pasted text",
  reply: "agent",
  narration: "agent",
  asked: "agent",
  plan: "approved plan",
  written: "agent wrote",
  report: "subagent",
  template: "template",
  instructions: "project instructions",
  notice: "harness",
  interruption: "harness",
  system: "system prompt",
  summary: "earlier summary",
  packet: "earlier summary",
  note: "earlier summary",
  relayed: "in a tool's result, said to be the user's",
} as const;
export const LABELS: Readonly<Record<Form | keyof typeof LABELLED, string>> = LABELLED;

/** The first whole packet in a text. Quotes inside a packet can't spell its tags. */
export function findPacket(text: string): Span | undefined {
  const start = text.indexOf("<context-ledger");
  if (start < 0 || !/^<context-ledger(?: [^<>\n]{0,200})?>\r?\n/.test(text.slice(start, start + 220))) return undefined;
  const close = text.indexOf(CLOSING_TAG, start);
  return close < 0 ? undefined : { start, end: close + CLOSING_TAG.length };
}
