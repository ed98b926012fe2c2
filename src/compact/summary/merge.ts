import type { ReceiptEvent } from "../../packet/receipt.ts";
import { characterBoundary } from "../../span.ts";
import type { Subject } from "./subject.ts";

/** With less room than this, a summary is not worth what it displaces. */
export const SMALLEST_SUMMARY = 32;
/** The packet's frame, and a few lines for the claims that the record contradicts. */
const CORRECTION_TOKENS = 200;
/** A quote's label, its pointer and its share of a heading. */
const QUOTE_TOKENS = 16;

interface Merged {
  readonly text: string;
  /** The summary as it stands in the text. */
  readonly summary: string;
  /** The must-preserve facts that the summary lacked. */
  readonly restored: readonly ReceiptEvent[];
}

/** Text from elsewhere can't open or close any of our frames. */
export function disarmTags(text: string): string {
  return text.replace(/<(?=\/?(?:context-ledger|summary|history)\b)/gi, "‹");
}

export function roomForSummary(subject: Subject): number {
  const { budget, count, packet } = subject;
  const quotes = mustPreserve(subject).reduce((sum, { text }) => sum + QUOTE_TOKENS + count(text), CORRECTION_TOKENS);
  return Math.max(0, budget - count(framed("")) - Math.min(quotes, count(packet) + CORRECTION_TOKENS));
}

/**
 * Puts a packet before a summary that corrects it and adds what it lacks, within the budget. A summary that is too
 * long loses its end, never those facts. Gives nothing where no summary is left.
 */
export function mergeSummary(subject: Subject, answer: string): Merged | undefined {
  const { budget, count } = subject;
  const facts = mustPreserve(subject);
  const whole = disarmTags(answer.trim().replace(/^<summary>|<\/summary>$/g, "")).trim();
  for (let room = roomForSummary(subject); room >= SMALLEST_SUMMARY; room = Math.floor(room * 0.8)) {
    const summary = truncate(whole, room, count);
    if (summary === "") return undefined;
    // In a summary alone these would be a model's words, which the next compaction is free to drop.
    const checked = facts.filter(isTheUsers).reduce((left, { text }) => left.replaceAll(text, ""), summary);
    const packet = subject.beside(checked, budget - count(framed(summary)));
    const restored = facts.filter(({ text }) => !plain(summary).includes(plain(text)));
    const shown = new Set(
      packet.receipt.events.flatMap((event) => (event.packetLines.length > 0 ? placeOf(event) : [])),
    );
    const text = packet.text + framed(summary);
    const lacks = (fact: ReceiptEvent): boolean => isTheUsers(fact) && !shown.has(placeOf(fact));
    if (packet.text !== "" && count(text) <= budget && !facts.some(lacks))
      return { text, summary, restored: restored.filter((fact) => shown.has(placeOf(fact))) };
  }
  return undefined;
}

/** The packet comes first, so that the next compaction still knows who said what. */
function framed(summary: string): string {
  return `\n<summary>\n${summary}\n</summary>`;
}

function mustPreserve({ receipt }: Subject): ReceiptEvent[] {
  return receipt.events.filter((event) => event.mustPreserve && event.packetLines.length > 0);
}

function isTheUsers({ kind, source }: ReceiptEvent): boolean {
  return kind === "constraint" || source.speaker === "user";
}

function placeOf({ pointer, source }: ReceiptEvent): string {
  return `${pointer} ${source.start}`;
}

function plain(text: string): string {
  return text.replace(/[`*]/g, "").replace(/\s+/g, " ").trim();
}

function truncate(whole: string, room: number, count: Subject["count"]): string {
  let text = whole;
  for (let length = whole.length, tokens = count(text); tokens > room; tokens = count(text)) {
    length = Math.floor(length * Math.min(0.95, room / tokens));
    const newline = whole.lastIndexOf("\n", length);
    text = length > 0 ? `${whole.slice(0, newline > length / 2 ? newline : characterBoundary(whole, length))} […]` : "";
  }
  return text;
}
