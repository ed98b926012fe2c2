import { Trait } from "../engine.ts";

const HEADING = /#{1,6} /y;
const NUMBERED = /\d{1,3}[.)] /y;

function matchesAt(pattern: RegExp, line: string): boolean {
  pattern.lastIndex = 0;
  return pattern.test(line);
}

function opening(line: string): number {
  const first = line.charAt(0);
  switch (first) {
    case "#":
      return matchesAt(HEADING, line) ? Trait.heading : 0;
    case "|":
      return line.endsWith("|") ? Trait.tableRow : 0;
    case "-":
    case "*":
    case "+":
    case "•":
      return line.startsWith(" ", 1) ? Trait.listItem : 0;
    default:
      return first >= "0" && first <= "9" && matchesAt(NUMBERED, line) ? Trait.listItem : 0;
  }
}

function ending(line: string): number {
  const last = line.charAt(line.length - (line.endsWith("**") ? 3 : 1));
  if (last === ":" || last === "：") return Trait.leadIn;
  return last === "?" || last === "？" ? Trait.question : 0;
}

/** Reads the Markdown shape of one passage's trimmed lines, in order. */
export class ShapeReader {
  #openFence = "";

  read(line: string): number {
    const fence = fenceOf(line);
    if (this.#openFence !== "") {
      if (fence !== line || !fence.startsWith(this.#openFence)) return Trait.code;
      this.#openFence = "";
      return Trait.fence;
    }
    // A later backtick makes it inline code, as in ```npm test```.
    if (fence === "" || line.includes("`", fence.length)) return opening(line) | ending(line);
    this.#openFence = fence;
    return Trait.fence;
  }
}

function fenceOf(line: string): string {
  const mark = line.charAt(0);
  if (mark !== "`" && mark !== "~") return "";
  let length = 1;
  while (line.charAt(length) === mark) length++;
  return length < 3 ? "" : line.slice(0, length);
}
