import jsTokens from "js-tokens";

export interface Token {
  readonly type: string;
  readonly value: string;
  readonly start: number;
}

const BLANK = /^(?:WhiteSpace|LineTerminatorSequence)$|Comment$/;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(\r\n|.))/gis;
const ESCAPED: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", "0": "\0", "\n": "", "\r\n": "" };
const WORDS: Readonly<Record<string, unknown>> = { true: true, false: false, null: null };
const MOST_DEPTH = 16;
/** A constant may be used many times over, so what the values come to is held to this many times the source. */
const MOST_GROWTH = 2;

function cooked(raw: string): string {
  return raw.replace(ESCAPE, (_all, point?: string, unit?: string, byte?: string, other = "") => {
    const digits = point ?? unit ?? byte;
    return digits ? String.fromCodePoint(Number.parseInt(digits, 16)) : (ESCAPED[other] ?? other);
  });
}

/** Reads a script's tokens, and those values that are known without running it. Any other is `undefined`. */
export class Literals {
  readonly tokens: Token[] = [];
  readonly constants: Map<string, string | number> = new Map();
  at = 0;
  #charactersLeft: number;

  /** Past `mostTokens`, the rest is left out. */
  constructor(source: string, mostTokens: number) {
    this.#charactersLeft = MOST_GROWTH * source.length;
    let start = 0;
    for (const { type, value } of jsTokens(source)) {
      if (!BLANK.test(type) && this.tokens.push({ type, value, start }) > mostTokens) break;
      start += value.length;
    }
  }

  /** Moves past these tokens, if they come next. */
  takes(...values: string[]): boolean {
    const comeNext = values.every((value, ahead) => this.tokens[this.at + ahead]?.value === value);
    if (comeNext) this.at += values.length;
    return comeNext;
  }

  value(depth = 0): unknown {
    let sum = depth < MOST_DEPTH ? this.#term(depth + 1) : undefined;
    while (typeof sum === "string" && this.takes("+")) {
      const more = this.#term(depth + 1);
      sum = typeof more === "string" ? sum + more : undefined;
    }
    return sum;
  }

  #term(depth: number): unknown {
    if (this.takes("String", ".", "raw")) return this.#template((raw) => raw);
    if (this.takes("{")) return this.#object(depth);
    if (this.takes("[")) return this.#array(depth);
    const { type = "", value = "" } = this.tokens[this.at] ?? {};
    if (type.includes("Template")) return this.#template(cooked);
    this.at++;
    if (type === "StringLiteral") return cooked(value.slice(1, -1));
    if (type === "NumericLiteral") return Number(value.replaceAll("_", ""));
    return Object.hasOwn(WORDS, value) ? WORDS[value] : this.#constant(value);
  }

  #constant(name = ""): string | number | undefined {
    const value = this.constants.get(name);
    this.#charactersLeft -= String(value).length;
    return this.#charactersLeft < 0 ? undefined : value;
  }

  #template(cook: (raw: string) => string): string | undefined {
    for (let text = ""; ; ) {
      const { type = "", value = "" } = this.tokens[this.at++] ?? {};
      if (/^(?:NoSubstitutionTemplate|TemplateTail)$/.test(type)) return text + cook(value.slice(1, -1));
      const inserted = type.startsWith("Template") ? this.#constant(this.tokens[this.at++]?.value) : undefined;
      if (inserted === undefined) return undefined;
      text += cook(value.slice(1, -2)) + inserted;
    }
  }

  #object(depth: number): unknown {
    const entries: [string, unknown][] = [];
    while (!this.takes("}")) {
      const { type, value: key = "" } = this.tokens[this.at++] ?? {};
      const value = this.takes(":") ? this.value(depth) : this.#constant(key);
      if (value === undefined || !this.#endsItem("}")) return undefined;
      entries.push([type === "StringLiteral" ? key.slice(1, -1) : key, value]);
    }
    return Object.fromEntries(entries);
  }

  #array(depth: number): unknown {
    const items: unknown[] = [];
    while (!this.takes("]")) {
      const item = this.value(depth);
      if (item === undefined || !this.#endsItem("]")) return undefined;
      items.push(item);
    }
    if (!this.takes(".", "join", "(")) return items;
    const joint = this.value(depth);
    const isText = typeof joint === "string" && joint.length <= 4 && items.every((item) => typeof item === "string");
    return isText && this.takes(")") ? items.join(joint) : undefined;
  }

  #endsItem(closer: string): boolean {
    return this.takes(",") || this.tokens[this.at]?.value === closer;
  }
}
