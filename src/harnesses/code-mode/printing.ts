import type { Span } from "../../span.ts";

// A result holds only what its script printed, with nothing to say which call each piece came from. Spans count tokens.

/** How a script is sure to have printed what one call gave. */
export interface Printing {
  /** Later prints have greater places. */
  readonly place: number;
  /** The whole object, or one with its exit code. */
  readonly hasRecord: boolean;
  /** Its `output`, uncut. */
  readonly hasOutput: boolean;
}

/** After these, results may come in any order, or not all. */
const SHUFFLES = new Set(["then", "sort", "toSorted", "reverse", "toReversed", "filter"]);
const DECLARATION = /^(?:const|let) (?:\[ ((?:\w+ (?:, )?)+)\]|(\w+)) = await (Promise \. all(?:Settled)? \( \[ )?/;
const MOST_DECLARATION_TOKENS = 80;

export class Prints {
  readonly #words: readonly string[];
  readonly #prints: Span[] = [];
  readonly #shuffles: boolean;

  /** @param isConditional For each token, as far as the script was read. */
  constructor(words: readonly string[], isConditional: readonly (boolean | undefined)[]) {
    this.#words = words;
    this.#shuffles = words.some((word, at) => SHUFFLES.has(word) && words[at - 1] === ".");
    for (let start = 0; start < isConditional.length; start++) {
      if (words[start] !== "text" || words[start - 1] === "." || isConditional[start]) continue;
      let end = start + 1;
      for (let depth = 0; words[end] === "(" || (depth > 0 && end < words.length); end++)
        depth += Number(words[end] === "(") - Number(words[end] === ")");
      this.#prints.push({ start, end });
      start = end;
    }
  }

  /** @param before The calls that come before it. */
  of(call: Span, before: readonly Span[]): Printing | undefined {
    if (this.#shuffles) return undefined;
    const words = this.#words;
    const around = this.#prints.find(({ start, end }) => start < call.start && call.end <= end);
    if (around) return this.#printing(call.start, { start: call.end, end: around.end });
    const opening = Math.max(words.lastIndexOf("const", call.start), words.lastIndexOf("let", call.start), 0);
    const [declared = "", names, name, isGroup] =
      DECLARATION.exec(`${words.slice(opening, opening + MOST_DECLARATION_TOKENS).join(" ")} `) ?? [];
    const siblings = before.filter(({ start }) => start > opening);
    const follows = siblings.at(-1)?.end ?? opening + declared.split(" ").length - 2;
    if (call.start !== follows + 1 || (siblings.length > 0 && (!isGroup || words[follows] !== ","))) return undefined;
    if (isGroup && name) return this.#ofGroup(name, call.end);
    return this.#ofName(names?.trim().split(" , ")[siblings.length] ?? name, call.end);
  }

  #ofName(name: string | undefined, from: number): Printing | undefined {
    const words = this.#words;
    const uses: number[] = [];
    for (const { start, end } of this.#prints)
      for (let at = Math.max(start, from); at < end; at++)
        if (words[at] === name && words[at - 1] !== ".") uses.push(at);
    const place = uses[0];
    if (place === undefined) return undefined;
    const hasRecord = uses.some((at) => words[at + 1] !== "." || words[at + 2] === "exit_code");
    return { place, hasRecord, hasOutput: uses.some((at) => this.#isOutput(at + 2)) };
  }

  /** A list of results is printed whole or in a loop, unless the script picks from it. */
  #ofGroup(name: string, from: number): Printing | undefined {
    const words = this.#words;
    const use = words.indexOf(name, from);
    const isPicked = words.some(
      (word, at) => word === name && words[at + 1] === "[" && /^\d/.test(words[at + 2] ?? ""),
    );
    const print = use < 0 || isPicked ? undefined : this.#prints.find(({ end }) => end > use);
    return print && this.#printing(use, print);
  }

  #printing(place: number, { start, end }: Span): Printing {
    const words = this.#words.slice(start, end);
    const hasRecord = !words.includes("output") || words.includes("exit_code");
    return { place, hasRecord, hasOutput: words.some((_word, at) => this.#isOutput(start + at)) };
  }

  #isOutput(at: number): boolean {
    const [dot, field, next] = this.#words.slice(at - 1, at + 2);
    return dot === "." && field === "output" && next !== "." && next !== "[";
  }
}
