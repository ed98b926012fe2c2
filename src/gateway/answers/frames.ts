import { createParser } from "eventsource-parser";
import { parseExactly, writeExactly } from "../../transcript/exact-json.ts";
import { isRecord, type JsonRecord } from "../../transcript/json.ts";

/** One event of a stream with its bytes, or bytes that hold no event, such as a comment. */
export interface Frame {
  readonly bytes: Uint8Array;
  readonly event?: JsonRecord;
  /** It is OpenAI's `[DONE]`. */
  readonly isDone?: boolean;
}

/** The frames that a chunk completes. With no chunk, the stream has ended. */
export type Split = (chunk?: Uint8Array) => Frame[];

/** How a stream's events are told apart. One serves all the rounds of an answer. */
export interface Framing {
  splitter(): Split;
  pass(frame: Frame): Uint8Array;
  write(event: JsonRecord): Uint8Array;
}

const encoder = new TextEncoder();

export function eventIn(text: string | undefined): JsonRecord | undefined {
  const value = text && parseExactly(text);
  return isRecord(value) ? value : undefined;
}

/** `findEnd` is shown each chunk once, and gives the end of the next frame in it, or -1. */
function splitAt(
  findEnd: (chunk: Uint8Array, from: number) => number,
  read: (text: string) => string | undefined,
): Split {
  const decoder = new TextDecoder();
  let held: Uint8Array[] = [];
  function frameOf(last: Uint8Array): Frame {
    const bytes = concatenate([...held, last]);
    held = [];
    const text = read(decoder.decode(bytes));
    return { bytes, event: eventIn(text), isDone: text === "[DONE]" };
  }
  return (chunk) => {
    if (!chunk) return held.length > 0 ? [frameOf(new Uint8Array())] : [];
    const frames: Frame[] = [];
    let start = 0;
    for (let end = findEnd(chunk, 0); end >= 0; start = end, end = findEnd(chunk, end))
      frames.push(frameOf(chunk.subarray(start, end)));
    if (start < chunk.length) held.push(chunk.subarray(start));
    return frames;
  };
}

export function concatenate(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  if (chunks.length === 1) return chunks[0] as Uint8Array<ArrayBuffer>;
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

const [LF, CR, QUOTE, BACKSLASH, OPEN, CLOSE] = encoder.encode('\n\r"\\{}');

function splitEvents(): Split {
  let breaks = 0;
  let data: string | undefined;
  const parser = createParser({ onEvent: (event) => (data = event.data) });
  function findBlankLine(chunk: Uint8Array, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      if (chunk[at] !== CR) breaks = chunk[at] === LF ? breaks + 1 : 0;
      if (breaks < 2) continue;
      breaks = 0;
      return at + 1;
    }
    return -1;
  }
  return splitAt(findBlankLine, (text) => {
    data = undefined;
    parser.feed(`${text}\n\n`);
    return data;
  });
}

export const serverSentEvents: Framing = {
  splitter: splitEvents,
  pass: ({ bytes }) => bytes,
  write: (event) => encoder.encode(`${event.type ? `event: ${event.type}\n` : ""}data: ${writeExactly(event)}\n\n`),
};

export const jsonLines: Framing = {
  splitter: () =>
    splitAt(
      (chunk, from) => chunk.indexOf(LF as number, from) + 1 || -1,
      (text) => text,
    ),
  pass: ({ bytes }) => bytes,
  write: (event) => encoder.encode(`${writeExactly(event)}\n`),
};

function splitArray(): Split {
  let [depth, inString, isEscaped] = [0, false, false];
  function findClose(chunk: Uint8Array, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) isEscaped = byte === BACKSLASH;
      else if (byte === OPEN) depth++;
      else if (byte === CLOSE && --depth === 0) return at + 1;
    }
    return -1;
  }
  return splitAt(findClose, (text) => text.slice(text.indexOf("{")));
}

/** Gemini's stream without `alt=sse`. A frame is one object, with the bracket or comma before it. */
export function jsonArray(): Framing {
  let written = 0;
  const lead = (): string => (written++ === 0 ? "[" : ",");
  return {
    splitter: splitArray,
    pass: ({ bytes, event }) =>
      event ? encoder.encode(new TextDecoder().decode(bytes).replace(/^(\s*)[[,]/, `$1${lead()}`)) : bytes,
    write: (event) => encoder.encode(lead() + writeExactly(event)),
  };
}
