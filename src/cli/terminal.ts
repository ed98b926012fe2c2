import type { Warning } from "../errors.ts";

const ESCAPE = "\x1b";
const COLOUR_OR_CURSOR_CODE = new RegExp(`${ESCAPE}\\[[0-?]{0,64}[ -/]{0,8}[@-~]`, "g");
/** Control characters but tab and line feed, and the marks that reorder a line of text. */
const CONTROL = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

function spellOut(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text that can't drive a terminal: colour codes go, and any other control character is spelled out. */
export function printable(text: string): string {
  return text.replace(COLOUR_OR_CURSOR_CODE, "").replace(/\r\n?/g, "\n").replace(CONTROL, spellOut);
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** Results go to standard output. The caller has made the text safe. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** `JSON.stringify` leaves some control characters as they are. Escaping them doesn't change the value. */
export function printJsonText(json: string): void {
  print(json.replace(CONTROL, spellOut));
}

export function jsonIndent(): number {
  return process.stdout.isTTY ? 2 : 0;
}

export function printJson(value: unknown): void {
  printJsonText(JSON.stringify(value, null, jsonIndent()));
}

/** Notes, warnings and errors go to standard error, one line each. */
export function note(message: string): void {
  process.stderr.write(`context-ledger: ${oneLine(message)}\n`);
}

export function noteWarnings(warnings: readonly Warning[]): void {
  for (const message of new Set(warnings.map((warning) => warning.message))) note(`warning: ${message}`);
}

/** With commas. `toLocaleString` would take longer to load than a packet takes to build. */
export function figure(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}
