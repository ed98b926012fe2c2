import { quotient } from "../fog/counts.ts";
import type { Case, RequiredFact } from "./case.ts";

export interface Score {
  /** The share of the required facts that the text keeps. */
  readonly recall: number;
  /** Of the things of that sort in the text, the share that was needed. Null where the others aren't known. */
  readonly precision: number | null;
  readonly lost: readonly RequiredFact[];
}

/** Case, spacing and Markdown's emphasis make no difference to a match. */
export function plain(text: string): string {
  return text.replace(/[`*]/g, "").replace(/\s+/g, " ").toLowerCase();
}

export function keeps(plainText: string, { evidence }: RequiredFact): boolean {
  return evidence.some((spans) => spans.every((span) => plainText.includes(plain(span))));
}

export function score(text: string, { facts, countNoise }: Case): Score {
  const plainText = plain(text);
  const lost = facts.filter((fact) => !keeps(plainText, fact));
  const kept = facts.length - lost.length;
  return { recall: kept / facts.length, precision: countNoise ? quotient(kept, kept + countNoise(text)) : null, lost };
}
