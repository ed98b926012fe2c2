import { keepShape } from "../../shapes.ts";
import type { Joiner } from "./effect.ts";

/** A simple command, or a group in parentheses. */
export interface Command {
  start: number;
  end: number;
  /** Without quotes and escapes. Variables, globs and substitutions stay as typed. */
  readonly words: string[];
  /** The files that standard output is sent to. */
  outputs: { readonly path: string; readonly appends: boolean }[] | undefined;
  /** The body of its heredoc or here-string. */
  input: string | undefined;
  /** The scripts of its `$(…)`, which run first. */
  substitutions: Script[] | undefined;
  group: Script | undefined;
  /** How much of it was done: all, until the output shows otherwise. */
  done: "all" | "redirections" | "nothing";
}

export interface Pipeline {
  readonly joiner: Joiner;
  readonly commands: Command[];
  /** A lone `&` follows it. */
  inBackground: boolean;
  /** The output shows that the one before it failed. */
  followsFailure: boolean;
}

export type Script = Pipeline[];

/** Deeper parentheses are read as text, which bounds the recursion. */
const MAX_DEPTH = 12;
/** Of a longer list of commands or words only the ends are kept, so that a huge command costs little memory. */
const LONGEST_LIST = 1024;
const MOST_NESTED_COMMANDS = 4096;
const ENDS_WORD = " \t\r\n;&|<>()";
const PLAIN_TEXT = new RegExp(`[^${ENDS_WORD}'"\\\\$\`]*`, "y");
const QUOTED_TEXT = /[^"\\$]*/y;
/** Tells `((n > 1))` from two subshells that open together. */
const ARITHMETIC = /^\( ?\$?\w+ ?[-+*%<>=!]{1,2}(?:[ \d$)]|\w+ ?[);])/;
const LEADS_COMMAND = /^(?:then|else|do|\{)$/;
const REDIRECTION = /(\d?|&)(<<<|<<-?|>>|>\||>&|<&|>|<)/y;

/** Splits shell text into commands in one pass. It accepts anything: what is left open ends with the text. */
export function parseScript(text: string): Script {
  return keepShape(new Parser(text)).script(0);
}

class Parser {
  private readonly text: string;
  private at = 0;
  private nestedCommands = 0;
  /** Heredocs whose bodies begin after the next newline. */
  private heredocs: { readonly command: Command; readonly delimiter: string }[] = [];

  constructor(text: string) {
    this.text = text;
  }

  /** Reads up to and including the parenthesis that closes this depth. */
  script(depth: number): Script {
    const script: Script = [];
    let operator: Joiner | "|" = ";";
    // Inside a `case`, a parenthesis ends a pattern, which is no command.
    let cases = 0;
    while (this.skipBlanks()) {
      const character = this.text[this.at];
      const next = this.text[this.at + 1];
      if (character === "\n") {
        this.at++;
        if (this.heredocs.length > 0) this.readHeredocs();
      } else if (character === "#") {
        this.at = this.find("\n", this.at);
      } else if ((character === "&" || character === "|") && next === character) {
        operator = character === "&" ? "&&" : "||";
        this.at += 2;
      } else if (character === "|") {
        operator = "|";
        this.at += next === "&" ? 2 : 1;
      } else if (character === ";" || character === ")" || (character === "&" && next !== ">")) {
        this.at++;
        const last = script.at(-1);
        if (character === "&" && last) last.inBackground = true;
        if (character !== ")") continue;
        if (cases <= 0 && depth > 0) break;
        if (cases > 0 && !last?.commands[0]?.words.includes("case")) script.pop();
      } else {
        const command = this.command(depth);
        cases += casesOpenedBy(command);
        if (depth > 0 && this.nestedCommands++ > MOST_NESTED_COMMANDS) continue;
        if (operator === "|") append(script.at(-1)?.commands ?? [], command);
        else append(script, { joiner: operator, commands: [command], inBackground: false, followsFailure: false });
        operator = ";";
      }
    }
    return script;
  }

  private command(depth: number): Command {
    const { text } = this;
    const words: string[] = [];
    const command: Command = {
      start: this.at,
      end: this.at,
      words,
      outputs: undefined,
      input: undefined,
      substitutions: undefined,
      group: undefined,
      done: "all",
    };
    while (this.skipBlanks()) {
      const character = text[this.at] as string;
      if (character === "(") this.parentheses(command, depth);
      else if (!this.redirection(command, depth)) {
        if (character === "#" || ENDS_WORD.includes(character)) break;
        append(words, this.word(command, depth));
      }
      command.end = Math.min(this.at, text.length);
    }
    return command;
  }

  private parentheses(command: Command, depth: number): void {
    this.at++;
    if (this.text[this.at] === "(" && ARITHMETIC.test(this.text.slice(this.at, this.at + 40)))
      this.at = this.find("))", this.at) + 2;
    else if (depth < MAX_DEPTH) command.group = this.script(depth + 1);
  }

  private redirection(command: Command, depth: number): boolean {
    const character = this.text[this.at];
    const next = this.text[this.at + 1];
    if (character !== ">" && character !== "<" && next !== ">" && next !== "<") return false;
    REDIRECTION.lastIndex = this.at;
    const match = REDIRECTION.exec(this.text);
    if (!match) return false;
    const { 1: stream, 2: operator = "" } = match;
    this.at = REDIRECTION.lastIndex;
    if (this.text[this.at] === "(") {
      command.words.push(`$${this.substitution(command, depth)}`);
      return true;
    }
    this.skipBlanks();
    const target = this.word(command, depth);
    if (operator === "<<<") command.input = target;
    else if (operator.startsWith("<<")) this.heredocs.push({ command, delimiter: target });
    else if (operator[0] === ">" && operator !== ">&" && stream !== "2" && !command.words.includes("[[", -4)) {
      command.outputs ??= [];
      append(command.outputs, { path: target, appends: operator === ">>" });
    }
    return true;
  }

  private word(command: Command, depth: number): string {
    const { text } = this;
    let word = this.read(PLAIN_TEXT);
    while (this.at < text.length) {
      const character = text[this.at] as string;
      if (ENDS_WORD.includes(character)) break;
      if (character === '"') word += this.doubleQuoted(command, depth);
      else if (character === "$") word += this.expansion(command, depth);
      // A backslash before a letter escapes nothing worth escaping: it is part of a Windows path.
      else if (character === "\\") word += this.escape(/[^\w.]/);
      else {
        const close = this.find(character, this.at + 1);
        word += character === "'" ? text.slice(this.at + 1, close) : text.slice(this.at, close + 1);
        this.at = close + 1;
      }
      word += this.read(PLAIN_TEXT);
    }
    return word;
  }

  private doubleQuoted(command: Command, depth: number): string {
    this.at++;
    let quoted = this.read(QUOTED_TEXT);
    while (this.at < this.text.length && this.text[this.at] !== '"') {
      quoted += this.text[this.at] === "$" ? this.expansion(command, depth) : this.escape(/["\\$`\n]/);
      quoted += this.read(QUOTED_TEXT);
    }
    this.at++;
    return quoted;
  }

  private escape(escapable: RegExp): string {
    const next = this.text[this.at + 1] ?? "";
    this.at += 2;
    if (next === "\n") return "";
    return escapable.test(next) ? next : `\\${next}`;
  }

  private expansion(command: Command, depth: number): string {
    const start = this.at++;
    if (this.text.startsWith("((", this.at)) this.at = this.find("))", this.at) + 2;
    else if (this.text[this.at] === "{") this.at = this.find("}", this.at) + 1;
    else if (this.text[this.at] === "(") {
      this.substitution(command, depth);
      // `$(cat <<EOF …)` is how a message of several lines is passed, so it stands for that message.
      const first = command.substitutions?.at(-1)?.[0]?.commands[0];
      if (first?.words[0] === "cat" && first.input !== undefined) return first.input;
    }
    return this.text.slice(start, this.at);
  }

  private substitution(command: Command, depth: number): string {
    const start = this.at++;
    if (depth < MAX_DEPTH) {
      command.substitutions ??= [];
      append(command.substitutions, this.script(depth + 1));
    }
    return this.text.slice(start, this.at);
  }

  private readHeredocs(): void {
    for (const { command, delimiter } of this.heredocs) {
      const start = this.at;
      let end = this.text.length;
      while (this.at < this.text.length) {
        const lineStart = this.at;
        const lineEnd = this.find("\n", lineStart);
        const line =
          lineEnd - lineStart <= delimiter.length + 16 ? this.text.slice(lineStart, lineEnd).trim() : undefined;
        const closesQuote = line === `${delimiter})"`;
        this.at = closesQuote ? this.find(")", lineStart) : lineEnd + 1;
        if (line !== delimiter && !closesQuote) continue;
        end = lineStart - 1;
        break;
      }
      command.input = this.text.slice(start, Math.max(start, end));
    }
    this.heredocs = [];
  }

  /** Takes what a sticky pattern matches here, which may be nothing. */
  private read(pattern: RegExp): string {
    const start = this.at;
    pattern.lastIndex = start;
    if (pattern.test(this.text)) this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  /** Returns whether any text is left. */
  private skipBlanks(): boolean {
    const { text } = this;
    for (; this.at < text.length; this.at++) {
      const character = text[this.at];
      if (character === "\\" && text[this.at + 1] === "\n") this.at++;
      else if (character !== " " && character !== "\t" && character !== "\r") return true;
    }
    return false;
  }

  private find(needle: string, from: number): number {
    const found = this.text.indexOf(needle, from);
    return found < 0 ? this.text.length : found;
  }
}

function casesOpenedBy({ words }: Command): number {
  if (words[0] === "esac") return -1;
  const at = words.indexOf("case");
  return Number(at >= 0 && words[at + 2] === "in" && words.slice(0, at).every((word) => LEADS_COMMAND.test(word)));
}

function append<Item>(list: Item[], item: Item): void {
  if (list.push(item) > LONGEST_LIST) list.splice(LONGEST_LIST / 4, LONGEST_LIST / 2);
}
