import { parseJson } from "./json.ts";

/** `JSON.parse` doesn't say where it stopped in every runtime, and its message quotes the text. */

const QUOTE = '"';
const BACKSLASH = 0x5c;
const TOKEN = /[{}[\]:,"]|true|false|null|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|[^ \t\r]/g;

/** What may come next, by each token's first character. */
const VALUE = '{["tfn-0123456789';

/** The offset of the quote that closes the string opened at `start`, or -1. */
export function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf(QUOTE, start + 1); at !== -1; at = text.indexOf(QUOTE, at + 1)) {
    let escapes = 0;
    while (text.charCodeAt(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return -1;
}

class Grammar {
  readonly #closers: string[] = [];
  #allowed = VALUE;
  #atKey = false;

  accepts(token: string): boolean {
    if (!this.#allowed.includes(token.charAt(0)) || /^[tfn-]$/.test(token)) return false;
    if (token === "{" || token === "[") this.#closers.push(token === "{" ? "}" : "]");
    else if (token === "}" || token === "]") this.#closers.pop();

    const closer = this.#closers.at(-1) ?? "";
    const wasKey = this.#atKey && token === QUOTE;
    const opens = token === "{" || token === "[";
    this.#atKey = closer === "}" && (opens || token === ",");
    if (opens || token === "," || token === ":") this.#allowed = (this.#atKey ? QUOTE : VALUE) + (opens ? closer : "");
    else this.#allowed = wasKey ? ":" : `,${closer}`;
    return true;
  }
}

/** The index of the first of these lines at which they stop being JSON. */
export function firstFaultyLine(lines: readonly string[]): number {
  const grammar = new Grammar();
  return lines.findIndex((line) => {
    const tokens = new RegExp(TOKEN);
    for (let match = tokens.exec(line); match !== null; match = tokens.exec(line)) {
      if (!grammar.accepts(match[0])) return true;
      if (match[0] !== QUOTE) continue;
      tokens.lastIndex = closingQuote(line, match.index) + 1;
      if (tokens.lastIndex === 0 || parseJson(line.slice(match.index, tokens.lastIndex)) === undefined) return true;
    }
    return false;
  });
}
