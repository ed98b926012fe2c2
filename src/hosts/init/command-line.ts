import { launcherLength, startsPackage } from "./launcher.ts";

/** A word as its program gets it, and as it was written, with the blanks before it. */
export interface Word {
  readonly value: string;
  readonly source: string;
}

export type Flags = Readonly<Record<string, string | number | undefined>>;

const WORD = /\s*?(?:\d?[<>]+&?|[;&|()\n]+|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>])+)|\s+$/gs;
/** Ends a command's arguments: an operator, a redirection or a comment. */
const ENDING = /^[ \t]*(?:[;&|()\n#]|\d?[<>])/;

function quote(word: string): string {
  if (/^[\w./@:=-]+$/.test(word)) return word;
  return process.platform === "win32" || !/["$`\\!]/.test(word) ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

export function wordsOf(values: readonly string[]): Word[] {
  return values.map((value) => ({ value, source: ` ${quote(value)}` }));
}

export function splitLine(line: string): Word[] {
  return (line.match(WORD) ?? []).map((source) => ({
    source,
    value: source.replace(/^[ \t]+/, "").replace(/'([^']*)'|"([^"]*)"|\\(')/g, "$1$2$3"),
  }));
}

export function joinLine(words: readonly Word[]): string {
  return words.reduce((line, { source }) => line + source, "").trimStart();
}

export function flagWords(flags: Flags): string[] {
  return Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)]));
}

/** One of our subcommands within a command line that the user may have added to. */
export class Invocation {
  readonly #words: readonly Word[];
  readonly #values: readonly string[];
  readonly #at: number;
  readonly #end: number;
  readonly #launcher: number;

  private constructor(words: readonly Word[], at: number) {
    this.#words = words;
    this.#values = words.map(({ value }) => value);
    this.#at = at;
    this.#launcher = launcherLength(this.#values.slice(0, at));
    const end = words.findIndex(({ source }, index) => index > at && ENDING.test(source));
    this.#end = end < 0 ? words.length : end;
  }

  static find(words: readonly Word[], subcommand: string): Invocation | undefined {
    const values = words.map(({ value }) => value);
    const at = values.findIndex((value, index) => value === subcommand && startsPackage(values.slice(0, index)));
    return at < 0 ? undefined : new Invocation(words, at);
  }

  /** Whether the line runs nothing else, so that taking it out loses nothing but our command. */
  get isAlone(): boolean {
    return !this.#words.some(({ source }) => /^[ \t]*[;&|\n]/.test(source));
  }

  /** Whether the package is started in one of the ways that `init` writes. */
  get hasOwnLauncher(): boolean {
    return this.#launcher > 0;
  }

  /** The arguments after the subcommand. */
  get arguments(): string[] {
    return this.#values.slice(this.#at + 1, this.#end);
  }

  /** A flag's value, in either spelling. The last one counts, as it does for the command. */
  flag(name: string): string | undefined {
    const words = this.arguments;
    const at = words.findLastIndex((word) => word.split("=", 1)[0] === `--${name}`);
    if (at < 0) return undefined;
    return words[at] === `--${name}` ? words[at + 1] : words[at]?.slice(`--${name}=`.length);
  }

  /** Whether it has a flag that `init` never writes. */
  get hasAdditions(): boolean {
    return this.arguments.some((word) => /^--(?!(?:recall-tool|budget|policy)(?:=|$))/.test(word));
  }

  /** The line with these flags, and with this launcher in place of one that `init` wrote. All else is as it was. */
  revised(launcher: readonly string[], flags: Flags = {}): Word[] {
    const own = this.#words.slice(this.#at, this.#end);
    for (const [name, value] of Object.entries(flags)) {
      if (value === undefined) continue;
      const at = own.findIndex((word) => word.value.split("=", 1)[0] === `--${name}`);
      const length = own[at]?.value.includes("=") ? 1 : 2;
      own.splice(at < 0 ? own.length : at, length, ...wordsOf(flagWords({ [name]: value })));
    }
    const start = this.#at - this.#launcher;
    const isCurrent = this.#launcher === 0 || this.#values.slice(start, this.#at).join() === launcher.join();
    const program = isCurrent ? this.#words.slice(start, this.#at) : wordsOf(launcher);
    return [...this.#words.slice(0, start), ...program, ...own, ...this.#words.slice(this.#end)];
  }
}
