import type { Span } from "../../span.ts";
import { endOfBlock, strideOf } from "./blocks.ts";
import type { ShellEffect } from "./effect.ts";
import { parseScript } from "./parse.ts";

/** Without one of these, all the commands of a stretch stand in one shell, block and folder. */
const MAY_NEST = /[(){}'"]|\b(?:cd|do|done|then|else|fi|case|esac)\b/;
const KEYWORDS = /^(?:(?:if|then|elif|else|while|until|do|\{)\s+)*/;
/** It activates an environment. An `export` is left out, since what it sets may be a secret by any name. */
const SETUP = String.raw`(?:source|\.|(?:conda|mamba|micromamba) activate|(?:nvm|fnm|rvm|sdk) use)(?![^\s;&])`;
const REST = String.raw`[^;&|\n]{0,200}(?:2>&1 ?)?(?:&&|;|\n)\s{0,40}`;
const SETUP_BEFORE = new RegExp(
  `(?<=(?:^|[;&\\n(]|-l?c ["'])\\s{0,40})${SETUP}${REST}(?:(?:${SETUP}|cd )${REST}){0,4}$`,
);
const QUOTES_AND_BRACKETS = /"[^"]*"|'[^']*'|[()]/g;
/** A command is cut here when it is shown, so widening pushes its end past this only to open a subshell. */
export const LONGEST_COMMAND = 180;

function cutsSubshell(text: string): boolean {
  let depth = 0;
  for (const token of text.match(QUOTES_AND_BRACKETS) ?? []) {
    if (token === "(") depth++;
    else if (token === ")" && --depth < 0) return true;
  }
  return depth > 0;
}

/**
 * The stretch of a line from one command to another, with the setup that it needs, and widened so as to cut through no
 * subshell, quote or block.
 */
export function runnableSpan(line: string, effects: readonly ShellEffect[]): Span {
  const [first = 0, end = 0] = [effects[0]?.span.start, effects.at(-1)?.span.end];
  const setup = SETUP_BEFORE.exec(line.slice(Math.max(0, first - LONGEST_COMMAND), first))?.[0] ?? "";
  const start = first - setup.length;
  const text = line.slice(first, end);
  const bare = { start: first + (KEYWORDS.exec(text)?.[0].length ?? 0), end };
  if (!setup && (effects[0]?.span.end === end || !MAY_NEST.test(text))) return bare;
  const script = parseScript(line);
  const strides = script.map(strideOf);
  const span = { start, end };
  for (let at = 0, next = 0; at < script.length; at = next) {
    next = endOfBlock(strides, at);
    const commands = script.slice(at, next).flatMap((pipeline) => pipeline.commands);
    const parts = next > at + 1 ? [{ start: commands[0]?.start ?? 0, end: commands.at(-1)?.end ?? 0 }] : commands;
    for (const part of parts) {
      if (part.start <= start && start < part.end) span.start = part.start;
      if (part.start < end && end <= part.end) span.end = part.end;
    }
  }
  const shownUpTo = cutsSubshell(text) ? first : span.end;
  const hidesCommands = shownUpTo - span.start > LONGEST_COMMAND || line.slice(span.start, first).includes("<<");
  return hidesCommands ? bare : span;
}
