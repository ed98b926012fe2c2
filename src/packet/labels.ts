import type { Form } from "../ledger/voice/form.ts";
import type { Utterance } from "../ledger/voice/utterances.ts";

/**
 * What stands before the pointer of a quote. Reading a packet back, the first form with a label wins. Packets live on
 * in users' conversations, so a label that was once spelled must stay readable.
 */
export const LABELS: Readonly<Record<Form, string>> = {
  typed: "user",
  correction: "user, stopping the agent",
  answer: "user",
  command: "user",
  relayed: "in a tool's result, said to be the user's",
  paste: "pasted text",
  reply: "agent",
  narration: "agent",
  asked: "agent",
  note: "agent",
  plan: "approved plan",
  written: "agent wrote",
  report: "subagent",
  event: "notification",
  skill: "template",
  instructions: "project instructions",
  notice: "harness",
  interruption: "harness",
  system: "system prompt",
  summary: "earlier summary",
  packet: "earlier summary",
  record: "earlier summary",
};

export function pointerOf({ carried, origin }: Utterance): string {
  return carried?.pointer ?? origin.pointer;
}

export function attribution(utterance: Utterance): string {
  return `${LABELS[utterance.form]} [${pointerOf(utterance)}]`;
}
