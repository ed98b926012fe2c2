import type { Warning } from "../errors.ts";
import { printable, spellOutControls } from "../printable.ts";

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}

/** Results go to standard output. The caller has made the text safe. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJsonText(json: string): void {
  print(spellOutControls(json));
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
