import { decodeBase64, encodeBase64 } from "hono/utils/encode";
import { asRecord, isRecord, type JsonRecord, parseJson } from "../../transcript/json.ts";
import { MARK_PREFIX } from "../../transcript/mark-prefix.ts";

// Marks live on in users' conversations, so their spelling must never change. They are valid base64, since some
// clients decode the fields that carry them.

const RECALL_PREFIX = `${MARK_PREFIX}Rc`;
/** Stands before the signature of thinking that was made with all earlier thinking left out. */
export const FRESH_THINKING = `${MARK_PREFIX}Th`;

export const MOST_CALLS_IN_A_ROUND = 8;

/** A call that the client never saw. */
export interface HiddenCall {
  readonly id: string;
  /** An object, or its JSON text, as the format has it. */
  readonly input: unknown;
  /** How many pieces of its round came after it, and how many calls before it. */
  readonly piecesAfter: number;
  readonly callsBefore: number;
  /** The provider's further fields, such as a signature. */
  readonly fields?: JsonRecord;
}

/** Text that stood beside a recall in a structured answer, where the client would have parsed it as the answer. */
export type Draft = readonly [piecesAfter: number, piece: JsonRecord];

/** One round of an answer in which the model called for a recall: enough for any instance to write it out again. */
export interface Mark {
  readonly nonce: string;
  /** Counted from 1 within the answer. It is 0 where the model called the client's tools too, which ends the answer. */
  readonly round: number;
  readonly calls: readonly HiddenCall[];
  /** Where a format runs the rounds' reasoning together: how much of each field is this round's. */
  readonly shares?: JsonRecord;
  readonly drafts?: readonly Draft[];
}

export function writeMark({ nonce, round, calls, shares, drafts = [] }: Mark): string {
  const rows = calls.map(({ id, input, piecesAfter, callsBefore, fields }) =>
    [id, input, piecesAfter, callsBefore].concat(fields ?? []),
  );
  const more = drafts.length > 0 ? [shares ?? null, drafts] : shares ? [shares] : [];
  const json = JSON.stringify([nonce, round, rows, ...more]);
  return RECALL_PREFIX + encodeBase64(new TextEncoder().encode(json).buffer);
}

/** The marks in a field, which for a client that never decodes it may hold several, one straight after another. */
export function marksIn(text: unknown): string[] {
  if (typeof text !== "string" || !text.startsWith(RECALL_PREFIX)) return [];
  return text
    .split(RECALL_PREFIX)
    .slice(1)
    .map((rest) => RECALL_PREFIX + rest);
}

export function readMark(text: unknown): Mark | undefined {
  if (typeof text !== "string" || !text.startsWith(RECALL_PREFIX)) return undefined;
  try {
    // Google's Python client sends bytes back in the URL alphabet.
    const base64 = text.slice(RECALL_PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const [nonce, round, rows, shares, drafts] = parseJson(new TextDecoder().decode(decodeBase64(base64))) as unknown[];
    const calls = (rows as unknown[][]).map(([id, input, piecesAfter, callsBefore, fields]) => ({
      id: String(id),
      input,
      piecesAfter: Number(piecesAfter),
      callsBefore: Number(callsBefore),
      fields: isRecord(fields) ? fields : undefined,
    }));
    return {
      nonce: String(nonce),
      round: Number(round),
      calls,
      shares: isRecord(shares) ? shares : undefined,
      drafts: (drafts as unknown[][] | undefined)?.map(([after, piece]) => [Number(after), asRecord(piece)]),
    };
  } catch {
    return undefined;
  }
}
