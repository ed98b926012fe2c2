import type { OpaquePart, Part } from "./transcript.ts";

// Pointers live on in users' conversations, so the hash, its input and its spelling must never change.

const POINTER = /^\[?([g-z][a-z]{3}\d{3})(?:\.(\d{1,10}))?\]?$/;

/** Every string, number and boolean in a call's arguments, in order. */
export function argumentValues(input: unknown): string[] {
  const values: string[] = [];
  const pending: unknown[] = [input];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "object" && value !== null) {
      const inner = Object.values(value);
      for (let at = inner.length - 1; at >= 0; at--) pending.push(inner[at]);
    } else if (value !== null && value !== undefined) values.push(String(value));
  }
  return values;
}

/** What stands for an attachment that has no text. */
export function labelText({ label }: OpaquePart): string {
  return `(${label})`;
}

/** The text that a part's pointer stands for. A call is its tool's name, then one argument value a line. */
export function partText(part: Part): string {
  // Adding strings copies nothing until the sum is read, and most calls that write a file never are.
  if (part.type === "call") return argumentValues(part.input).reduce((text, value) => `${text}\n${value}`, part.name);
  return part.type === "opaque" ? (part.text ?? labelText(part)) : part.text;
}

/**
 * Four letters and three digits, from the text alone. That spelling costs about three tokens, is no word,
 * and never looks like a commit hash.
 */
export function pointerTo(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = (hash ^ (hash >>> 13)) >>> 0;

  const digits = String(hash % 1000).padStart(3, "0");
  let rest = Math.floor(hash / 1000);
  let letters = "";
  for (let count = 0; count < 3; count++, rest = Math.floor(rest / 26))
    letters += String.fromCharCode(97 + (rest % 26));
  return String.fromCharCode(103 + (rest % 20)) + letters + digits;
}

/** A pointer to a place inside a part: `kqfx271.1520` is its text from offset 1520 on. */
export function pointerAt(pointer: string, offset: number): string {
  return offset === 0 ? pointer : `${pointer}.${offset}`;
}

export function parsePointer(text: string): { pointer: string; offset: number } | undefined {
  const [, pointer, offset] = POINTER.exec(text.trim()) ?? [];
  return pointer === undefined ? undefined : { pointer, offset: Number(offset ?? 0) };
}
