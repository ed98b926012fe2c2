import { ContextLedgerError } from "../errors.ts";
import { concatenate } from "./bytes.ts";

/** UTF-8, unless a byte-order mark declares UTF-16. Nothing is guessed. */
function encodingOf(head: Uint8Array): string {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  if (!head.subarray(0, HEAD_BYTES).includes(0)) return "utf-8";
  throw new ContextLedgerError("binary-input", "The input is binary data, or UTF-16 without a byte-order mark");
}

const HEAD_BYTES = 16;

/** A whole file's text. */
export function decodeText(bytes: Uint8Array): string {
  const decoder = new TextDecoder(encodingOf(bytes), { fatal: true });
  try {
    return decoder.decode(bytes);
  } catch {
    throw new ContextLedgerError("malformed-input", "The file is not valid UTF-8. Save it as UTF-8");
  }
}

/** A log's text, in pieces of any size. A write that was torn inside a character must not cost the whole log. */
export class Decoder {
  metInvalidBytes = false;
  #head: Uint8Array = new Uint8Array(0);
  #decoder: TextDecoder | undefined;

  write(bytes: Uint8Array, stream = true): string {
    if (!this.#decoder) {
      bytes = this.#head = concatenate(this.#head, bytes);
      if (stream && bytes.length < HEAD_BYTES) return "";
      this.#decoder = new TextDecoder(encodingOf(bytes), { fatal: true });
    }
    try {
      return this.#decoder.decode(bytes, { stream });
    } catch {
      this.metInvalidBytes = true;
      this.#decoder = new TextDecoder(this.#decoder.encoding);
      return this.#decoder.decode(bytes, { stream });
    }
  }

  end(): string {
    return this.write(new Uint8Array(0), false);
  }
}
