import { ContextLedgerError } from "../errors.ts";

const MEGABYTE = 2 ** 20;

/** Each lies well above what agents write, and well below what would exhaust the runtime. */
export const LIMITS = {
  /** A whole input, after gzip. */
  inputBytes: 1024 * MEGABYTE,
  /** What must be held at once: one JSON document, one line of a log, or a plain-text conversation. */
  recordCharacters: 256 * MEGABYTE,
  /** `JSON.stringify` recurses, and overflows the stack a few thousand levels down. */
  nesting: 500,
  messages: 1_000_000,
  /** Real logs shrink 3 to 20 times. The ratio is checked only past `gzipGraceBytes` of output. */
  gzipRatio: 500,
  gzipGraceBytes: 8 * MEGABYTE,
} as const;

export function checkInputSize(bytes: number): void {
  if (bytes <= LIMITS.inputBytes) return;
  throw new ContextLedgerError("limit-exceeded", `The input is over the limit of ${LIMITS.inputBytes / MEGABYTE} MB`);
}

export function checkRecordSize(characters: number, line: number): void {
  if (characters <= LIMITS.recordCharacters) return;
  throw new ContextLedgerError(
    "limit-exceeded",
    `The text from line ${line} on is over the limit of ${LIMITS.recordCharacters / MEGABYTE} MB for one record`,
  );
}

export function checkMessageCount(count: number): void {
  if (count <= LIMITS.messages) return;
  throw new ContextLedgerError("limit-exceeded", `The input is over the limit of ${LIMITS.messages} messages`);
}

export function checkGzipRatio(packedBytes: number, unpackedBytes: number): void {
  if (unpackedBytes <= LIMITS.gzipGraceBytes || unpackedBytes <= packedBytes * LIMITS.gzipRatio) return;
  throw new ContextLedgerError(
    "limit-exceeded",
    `The gzip data expands over the limit of ${LIMITS.gzipRatio} times; if it really is a log, unpack it first`,
  );
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
  if (levels === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((inner) => nestsDeeperThan(inner, levels - 1));
}

/** Also stops an object that contains itself. */
export function checkNesting(value: unknown, line?: number): void {
  if (!nestsDeeperThan(value, LIMITS.nesting)) return;
  const subject = line === undefined ? "The input" : `The JSON on line ${line}`;
  throw new ContextLedgerError("limit-exceeded", `${subject} is nested over the limit of ${LIMITS.nesting} levels`);
}

export function checkLines(text: string, most: number): void {
  if (text.length <= most) return;
  for (let lines = 1, at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) {
    if (++lines > most) throw new ContextLedgerError("limit-exceeded", `A text is over the limit of ${most} lines`);
  }
}
