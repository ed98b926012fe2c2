import type { ReceiptEvent } from "../../packet/receipt.ts";
import { characterBoundary } from "../../span.ts";
import type { Subject } from "./subject.ts";

/** With less room than this, a summary is not worth what it displaces. */
export const SMALLEST_SUMMARY = 32;

export interface Merged {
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
  return Math.max(0, subject.budget - subject.count(render(subject, mustPreserve(subject), "")));
}

/**
 * Joins a summary to the packet's own lines for the facts that it lost, within the budget. A summary that is too
 * long loses its end, never those facts. Gives nothing where no summary is left.
 */
export function mergeSummary(subject: Subject, answer: string): Merged | undefined {
  const facts = mustPreserve(subject);
  const whole = disarmTags(answer.trim().replace(/^<summary>|<\/summary>$/g, "")).trim();
  for (let summary = whole, length = whole.length; length > 0; summary = truncate(whole, length)) {
    const said = plain(summary);
    const restored = facts.filter(({ text }) => !said.includes(plain(text)));
    const text = render(subject, restored.concat(facts.filter(mustStayQuoted)), summary);
    const tokens = subject.count(text);
    if (tokens <= subject.budget) return { text, summary, restored };
    const own = subject.count(summary);
    length = Math.floor(length * Math.min(0.95, (own - (tokens - subject.budget)) / own));
  }
  return undefined;
}

function mustPreserve({ receipt }: Subject): ReceiptEvent[] {
  return receipt.events.filter((event) => event.mustPreserve && event.packetLines.length > 0);
}

/** In a summary alone these would be a model's words, which the next compaction is free to drop. */
function mustStayQuoted({ kind, source }: ReceiptEvent): boolean {
  return kind === "constraint" || source.speaker === "user";
}

function plain(text: string): string {
  return text.replace(/[`*]/g, "").replace(/\s+/g, " ").trim();
}

function truncate(text: string, length: number): string {
  const newline = text.lastIndexOf("\n", length);
  return `${text.slice(0, newline > length / 2 ? newline : characterBoundary(text, length))} […]`;
}

/** The facts stay inside a packet, and that comes first, so the next compaction still knows who said what. */
function render(subject: Subject, facts: readonly ReceiptEvent[], summary: string): string {
  return `${excerpt(subject, facts)}\n<summary>\n${summary}\n</summary>`;
}

/** The packet's frame around the entries that show these facts or what they depend on, under their headings. */
function excerpt({ packet, receipt }: Subject, facts: readonly ReceiptEvent[]): string {
  const needed = new Set(facts.flatMap(({ dependsOn }) => dependsOn));
  const shown = facts.concat(receipt.events.filter(({ pointer }) => needed.has(pointer)));
  const wanted = new Set(shown.flatMap(({ packetLines }) => packetLines));
  const kept: string[] = [];
  let heading: string | undefined;
  let inFrame = true;
  let line = 0;
  // An entry is a line at the margin and the indented lines after it.
  for (const entry of packet.split(/\n(?![ \t])/)) {
    const lines = entry.split("\n").map(() => line++);
    if (entry.startsWith("## ")) [heading, inFrame] = [entry, false];
    else if (inFrame ? entry !== "" : /^(?:Full log|<\/context-ledger>)/.test(entry)) kept.push(entry);
    else if (lines.some((number) => wanted.has(number))) {
      kept.push(heading === undefined ? entry : `${heading}\n${entry}`);
      heading = undefined;
    }
  }
  return kept.join("\n");
}
