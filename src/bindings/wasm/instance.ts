import { instantiateSync } from "@assemblyscript/loader";
import type { KernelExports } from "./exports.ts";

/** The most bytes of UTF-8 for one UTF-16 unit. */
export const BYTES_PER_UNIT = 3;
/** The text buffer always has room for so many bytes. */
export const LEAST_CAPACITY: number = 1 << 18;
/** Up to this length a loop is quicker than a call to the encoder. */
const SHORT_TEXT = 24;

/** One running kernel, and the way text gets into it. */
export class Instance {
  readonly exports: KernelExports;
  readonly #encoder = new TextEncoder();
  #textAddress = 0;
  #textCapacity = 0;
  #buffer = new ArrayBuffer(0);
  #text: Uint8Array = new Uint8Array(0);
  #integers: Int32Array = new Int32Array(0);

  constructor(module: WebAssembly.Module, mostBytes?: number) {
    // The loader supplies an `abort` that reads the kernel's message. The calls themselves go to the raw exports.
    this.exports = instantiateSync(module, {}).instance.exports as unknown as KernelExports;
    if (mostBytes !== undefined) this.exports.limitMemory(mostBytes);
    this.reserve(1);
  }

  get memoryBytes(): number {
    this.#refresh();
    return this.#integers.length * 4;
  }

  bytesAt(address: number, length: number): Uint8Array<ArrayBuffer> {
    this.#refresh();
    return new Uint8Array(this.#buffer, address >>> 0, length);
  }

  /** Makes room for texts of up to this many units. Only between calls, since it discards the kernel's scratch. */
  reserve(units: number): void {
    if (units * BYTES_PER_UNIT <= this.#textCapacity) return;
    this.#textCapacity = Math.max(units * BYTES_PER_UNIT, this.#textCapacity * 2, LEAST_CAPACITY);
    this.#textAddress = this.exports.reserveText(this.#textCapacity);
    this.#text = new Uint8Array(0);
  }

  /** Copies a text into the text buffer as UTF-8, and returns its length there. */
  write(text: string): number {
    this.#refresh();
    if (text.length <= SHORT_TEXT && copyAscii(text, this.#text)) return text.length;
    return this.#encoder.encodeInto(text, this.#text).written;
  }

  writeBytes(bytes: Uint8Array): number {
    this.#refresh();
    this.#text.set(bytes);
    return bytes.length;
  }

  /** One of the 32-bit integers that lie at an address. */
  integerAt(address: number, index: number): number {
    this.#refresh();
    return this.#integers[(address >>> 2) + index] as number;
  }

  /** A view goes empty when memory grows. */
  #refresh(): void {
    if (this.#text.length > 0) return;
    this.#buffer = this.exports.memory.buffer;
    this.#text = new Uint8Array(this.#buffer, this.#textAddress >>> 0, this.#textCapacity);
    this.#integers = new Int32Array(this.#buffer);
  }
}

function copyAscii(text: string, target: Uint8Array): boolean {
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit > 0x7f) return false;
    target[index] = unit;
  }
  return true;
}
