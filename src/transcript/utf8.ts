import { concatenate } from "./bytes.ts";

const STRICT = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const NO_BYTES = new Uint8Array(0);
/** A well-formed sequence of two to four bytes, or else a stray byte, in text that has a character for each byte. */
const SEQUENCE_OR_STRAY =
  /[\xc2-\xdf][\x80-\xbf]|(?!\xe0[\x80-\x9f]|\xed[\xa0-\xbf])[\xe0-\xef][\x80-\xbf]{2}|(?!\xf0[\x80-\x8f]|\xf4[\x90-\xbf])[\xf0-\xf4][\x80-\xbf]{3}|([\x80-\xff])/g;

/** Where the last character starts, if the next piece may still add to it. */
function settledLength(bytes: Uint8Array): number {
  const tail = bytes.subarray(-3);
  const lead = tail.findLastIndex((byte) => byte >= 0xc0);
  return lead < 0 ? bytes.length : bytes.length - tail.length + lead;
}

/** Reads UTF-8, and any byte that is no part of it as Windows-1252, so that one bad byte spoils nothing else. */
export class Utf8Decoder {
  metStrayBytes = false;
  #held: Uint8Array = NO_BYTES;
  #started = false;

  decode(piece: Uint8Array = NO_BYTES, { stream = false } = {}): string {
    const bytes = concatenate(this.#held, piece);
    const length = stream ? settledLength(bytes) : bytes.length;
    this.#held = Uint8Array.from(bytes.subarray(length));
    const text = this.#decodeWhole(bytes.subarray(0, length));
    const hasMark = !this.#started && text.startsWith("\uFEFF");
    this.#started ||= text !== "";
    return hasMark ? text.slice(1) : text;
  }

  #decodeWhole(bytes: Uint8Array): string {
    try {
      return STRICT.decode(bytes);
    } catch {
      this.metStrayBytes = true;
    }
    // Unless it is streaming, Node takes Windows-1252 for Latin-1.
    const western = new TextDecoder("windows-1252").decode(bytes, { stream: true });
    let text = "";
    let copied = 0;
    for (const { 1: stray, index } of new TextDecoder("utf-16le")
      .decode(Uint16Array.from(bytes))
      .matchAll(SEQUENCE_OR_STRAY)) {
      if (stray === undefined) continue;
      text += STRICT.decode(bytes.subarray(copied, index)) + western[index];
      copied = index + 1;
    }
    return text + STRICT.decode(bytes.subarray(copied));
  }
}
