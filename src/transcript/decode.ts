import { ContextLedgerError, type Warning } from "../errors.ts";
import { concatenate } from "./bytes.ts";
import { Utf8Decoder } from "./utf8.ts";

/** Enough to tell UTF-16 from UTF-8, and text from a program or a picture. */
const HEAD_BYTES = 1024;

/** Without a byte-order mark, UTF-16 shows by the zero beside each ASCII character, always on the same side. */
function encodingOf(head: Uint8Array): string {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  const even = head.filter((byte, at) => byte === 0 && at % 2 === 0).length;
  const odd = head.filter((byte, at) => byte === 0 && at % 2 === 1).length;
  if (head[1] === 0 && odd > even) return "utf-16le";
  if (head[0] === 0 && even > odd) return "utf-16be";
  return "utf-8";
}

/** Text holds tabs, line ends and colour codes, but hardly any other control character or undecodable byte. */
function refuseBinary(head: string): void {
  const offsets: number[] = [];
  for (let at = 0; at < head.length; at++) {
    const unit = head.charCodeAt(at);
    if (unit < 7 || (unit > 13 && unit < 32 && unit !== 27) || unit === 0xfffd) offsets.push(at);
  }
  if (offsets.length * 8 <= head.length) return;
  throw new ContextLedgerError(
    "binary-input",
    `The input is binary data, not text (character ${(offsets[0] ?? 0) + 1})`,
  );
}

/** Turns bytes into text, in pieces of any size. The encoding is found from the first of them. */
export class Decoder {
  #head: Uint8Array = new Uint8Array(0);
  #decoder: TextDecoder | Utf8Decoder | undefined;

  get warnings(): readonly Warning[] {
    if (!(this.#decoder instanceof Utf8Decoder && this.#decoder.metStrayBytes)) return [];
    return [{ code: "malformed-record", message: "Some bytes are not valid UTF-8, and were read as Windows-1252" }];
  }

  write(bytes: Uint8Array): string {
    if (this.#decoder !== undefined) return this.#decoder.decode(bytes, { stream: true });
    this.#head = concatenate(this.#head, bytes);
    return this.#head.length < HEAD_BYTES ? "" : this.#start();
  }

  end(): string {
    const head = this.#decoder === undefined ? this.#start() : "";
    return head + (this.#decoder?.decode() ?? "");
  }

  #start(): string {
    const head = this.#head.subarray(0, HEAD_BYTES);
    const encoding = encodingOf(head);
    refuseBinary(new TextDecoder(encoding).decode(head));
    this.#decoder = encoding === "utf-8" ? new Utf8Decoder() : new TextDecoder(encoding);
    return this.#decoder.decode(this.#head, { stream: true });
  }
}
