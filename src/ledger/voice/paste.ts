import { binds } from "../../cues.ts";
import { linesOf, type Span, trimmed } from "../../span.ts";
import type { Stretch } from "./form.ts";
import { followsBlankLine, LIST_ITEM, lineReader } from "./message-lines.ts";
import { markDocuments } from "./pasted-documents.ts";

/** Longer than this, a line is judged by its opening. */
const SAMPLE_LENGTH = 240;

const LONG_PASTE = 8;
const LEAST_LISTED = 2 * LONG_PASTE;

const FENCE = /^(?:```|~~~)/;
const BARE_FENCE = /^[`~]+$/;
/** People structure their own prompts with bare tags. */
const PROMPT_TAG = /^<\/?[a-z][\w-]{2,30}>$/;
const MACHINE_OPENING =
  /^(?:[>$❯➜│┃⎿⏺●✓✔✗✘{}\]]|[+-] {2,}|[+-]\t|@@ |--> |=== [A-Z]{3,5} |--- [A-Z]{4}: |error\[|help: |= note: |\/\/|\/\*|at \S+ \(|at \S+$|\S+ @ \S+:\d|\d+ files? changed|File "|Traceback |diff --git|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\w{3} +\d+ \d\d:\d\d|\w+=\S+ \w+=|"[^"]*":|\[[A-Z]+\]|\d+\s*[→|:]\s|[\w./\\-]+\.\w+[:(]\d+\b|(?:[A-Z]\w*)?(?:Error|Exception|Warning): |(?:ERROR|WARN|INFO|DEBUG|FAIL|PASS|npm ERR!|panic:|fatal:)(?:\s|$))/;
/** The fields of a structured log, a terminal's rules, columns and progress, or a command that goes on. */
const MACHINE_WITHIN = / \w+=\S+ \w+=\S|[│┃▐▛]|[─━═]{3}|\d% \(\d+\/\d+\)|\S {8,}\S| \\$/;
/** What a program puts before each of its lines, unlike the words that people label theirs with. */
const LINE_LABEL =
  /^(?!\W?(?:[Rr]ule|[Nn]ote|[Tt]odo|TODO|[Nn]it|[Aa]lso|[Ff]ix|[Mm]ust|[Nn]ever|[Aa]lways|[Ii]mportant|[Hh]igh|[Ll]ow|[Ss]tep|P\d)\b)(?:\[[\w /:.-]{2,40}\](?!\()|[a-z][\w-]{2,30}:(?: |$))/;
/** Lines that only programs print. */
const STOCK_LINE =
  /^(?:exit status \d+$|(?:Username|Password) for '\S+':|Node\.js v[\d.]+$|at async \S+ \(|(?:create|delete) mode \d{6} )/;
/** A shell's prompt or a tool's stock words. People type between these, so they draw in no line that lies among them. */
const LONE_OUTPUT =
  /^(?:[\w.-]+@[\w.-]+:[~/]\S*[$#] [^\s,]+(?: [^\s,]+){0,3}|\S+ on .{1,80} via [^\s!-~]+ +v[\d.]+(?: took \w+)?|(?:error: )?unknown (?:command|option|flag) ["']\S+(?: for \S+)?|Everything up-to-date)$/;
const SUGGESTION = /^Did you mean this\?\r?\n[ \t]+\S+$/;
/** People head the parts of a prompt in this way too, so it counts only above a status. */
const BANNER = /^={3,} \S.* ={3,}$/;
/** "Copied 12 files." or "Writing to: out/a.log". People use most other verbs in this way too. */
const STATUS =
  /^(?:(?:Load|Sav|Creat|Process|Download|Install|Compil|Generat|Scann|Fetch|Pars)(?:ed|ing)|Copied|Copying|Reading|Writing|Found|Built)(?: \d+ [a-z]+\.?|(?: [\w.-]+){0,4}: (?=\S*[\d/])\S+| \S+\.\w+:)$/;
/** A review bot's comment has this line between its title and its text. */
const SEVERITY = /^(?:Critical|High|Medium|Low) Severity$/;
/** A bot's comment names no person, and gives no orders. */
const SPEAKS =
  /\b(?:I|me|my|[wW]e|our|[yY]ou|[pP]lease)\b|(?:^|\. )(?:[Ff]ix|[Dd]on't|[Dd]o not|[Nn]ever|[Aa]lways|[Kk]eep) /;
const SHORTEST_COMMENT = 100;
/** A command's last line: a flag, or one argument. */
const CONTINUED_COMMAND = /^\r?\n[ \t]+(?:--?\w|\S+$)/;
/** A sentence above a comment is the user's, where a title is the bot's. */
const TITLE = /^(?!.*[.!?:。？：](?: |$)).{1,120}$/;
const PROMPT = /^[$❯➜] /;
const USAGE = /^usage:/i;
/** Beside its indented lines, a program's help has headings and a pointer to more. */
const HELP_AT_MARGIN =
  /^(?:\w+ )?(?:commands|options|flags|arguments|aliases|examples):$|^(?:Use|Run|See|Try) ["'][^"']{1,120}help\b/i;
const MOST_ABOVE_USAGE = 3;
const LEAST_LABELLED = 3;
const MACHINE_ENDING = /(?:[{};]|\),|",)$/;

const QUESTION_OR_LEAD_IN = /^\p{L}.*[?:？：]$/u;
/** It ends in a colon as a lead-in does. */
const OPENS_CODE = /^(?:(?:async )?def \w+\(.*|class \w+\(\S*\)|(?:if|elif|while) \S+ [=!]= \S+):$/;
/** A program asks questions too, but of "you". */
const FIRST_PERSON = /\b(?:I|[mM]y|me|[wW]e|[oO]ur|[pP]lease)\b/;
/** Plain words up to a question mark, with more in the line. */
const OPENING_QUESTION = /^\p{L}+(?:[ ,'’]{1,2}\p{L}+){4,40}\?(?= +\S)/u;

function looksMachineMade(line: string): boolean {
  const sample = line.slice(0, SAMPLE_LENGTH);
  if (LIST_ITEM.test(sample) || PROMPT_TAG.test(sample)) return false;
  if (MACHINE_OPENING.test(sample) || MACHINE_WITHIN.test(sample) || STOCK_LINE.test(sample)) return true;
  const symbols = sample.match(/[{}()[\]<>=;|\\"]/g)?.length ?? 0;
  return symbols * 6 > sample.length || (symbols > 1 && MACHINE_ENDING.test(line.slice(-2)));
}

/** Whether a shell's prompt is followed by many rows, most of which open with one and the same word. */
function isListing(text: string, lines: readonly Span[]): boolean {
  if (lines.length < LEAST_LISTED) return false;
  const openings = lines.map(({ start, end }) => /^\S+ /.exec(text.slice(start, Math.min(end, start + 48)))?.[0] ?? "");
  const middle = openings[openings.length >> 1] ?? "";
  const rows = openings.filter((opening) => opening === middle).length;
  return PROMPT.test(openings[0] ?? "") && /^\p{L}/u.test(middle) && rows >= Math.max(LEAST_LISTED, lines.length / 2);
}

/** Marks fenced and machine-made lines, then the ordinary-looking lines that lie among them. */
function markMachineLines(text: string, lines: readonly Span[]): boolean[] {
  const labels = lines.map(({ start, end }) =>
    LINE_LABEL.exec(text.slice(start, Math.min(end, start + 48)))?.[0].trim(),
  );
  const uses = new Map<string | undefined, number>();
  for (const label of labels) if (label) uses.set(label, (uses.get(label) ?? 0) + 1);
  const opensWithPrompt = PROMPT.test(text.slice(lines[0]?.start, lines[0]?.end));
  const isLog = opensWithPrompt || [...uses.values()].some((count) => count >= LEAST_LABELLED);
  let fenced = false;
  const closingFences = new Set<number>();
  const machine = lines.map(({ start, end }, at) => {
    const line = text.slice(start, end);
    const endAbove = at > 0 ? (lines[at - 1] as Span).end : 0;
    const continuesCommand = text.endsWith(" \\", endAbove) && CONTINUED_COMMAND.test(text.slice(endAbove, end));
    const isOutput = continuesCommand || (isLog && labels[at] !== undefined);
    if (!FENCE.test(line)) return fenced || isOutput || looksMachineMade(line);
    if (!line.includes("```", 3)) fenced = !fenced;
    if (!fenced && BARE_FENCE.test(line)) closingFences.add(at);
    return true;
  });
  const joinsPrevious = (at: number): boolean =>
    at > 0 && at < lines.length && !closingFences.has(at - 1) && !followsBlankLine(text, lines, at);

  const pasted = [...machine];
  for (let first = 0; first < lines.length; ) {
    let last = first;
    while (joinsPrevious(last + 1)) last++;
    const paragraph = machine.slice(first, last + 1);
    // People type before and after a paste, so only what lies between its ends goes with it.
    const isMostlyMachine = paragraph.filter(Boolean).length * 3 >= paragraph.length;
    if (isMostlyMachine || (paragraph[0] && isListing(text, lines.slice(first, last + 1)))) {
      pasted.fill(true, first + paragraph.indexOf(true), first + paragraph.lastIndexOf(true));
    }
    first = last + 1;
  }
  const isFenced = lines.some(({ start }) => FENCE.test(text.slice(start, start + 3)));
  if (!isFenced && machine.filter(Boolean).length >= Math.max(LONG_PASTE, lines.length / 3)) {
    // Amid a long paste, only a question or a lead-in to more of it is the user's own.
    for (let at = machine.indexOf(true), end = machine.lastIndexOf(true); at < end; at++) {
      const line = text.slice((lines[at] as Span).start, (lines[at] as Span).end);
      const standsApart = !joinsPrevious(at) && QUESTION_OR_LEAD_IN.test(line) && !OPENS_CODE.test(line);
      pasted[at] ||= !standsApart;
    }
  }
  return pasted;
}

/** People head their own lists by severity too, and may go on typing in the line where a comment ends. */
function markReviewComments(text: string, lines: readonly Span[], pasted: boolean[]): void {
  const textAt = lineReader(text, lines);
  for (let at = 0; at < lines.length; at++) {
    const comment = !pasted[at] && SEVERITY.test(textAt(at)) ? textAt(at + 1) : "";
    if (comment.length < SHORTEST_COMMENT || LIST_ITEM.test(comment)) continue;
    pasted[at] = true;
    pasted[at + 1] ||= !/[?？]$/.test(comment) && !SPEAKS.test(comment);
    if (at > 0) pasted[at - 1] ||= TITLE.test(textAt(at - 1)) && !SPEAKS.test(textAt(at - 1));
  }
}

/** Marks the lines of an output that have the shape of prose. */
function markWordyOutput(text: string, lines: readonly Span[], pasted: boolean[]): void {
  const samples = lines.map(({ start, end }) => (end - start > SAMPLE_LENGTH ? "" : text.slice(start, end)));
  const isOutput = (at: number): boolean => pasted[at] === true && !FENCE.test(samples[at] as string);
  samples.forEach((line, at) => {
    if (pasted[at]) return;
    const { start } = lines[at] as Span;
    if (isOutput(at - 1) && SUGGESTION.test(text.slice(start, lines[at + 1]?.end))) pasted.fill(true, at, at + 2);
    const goesOn = isOutput(at - 1) && STATUS.test(line) && !followsBlankLine(text, lines, at);
    const headsOutput = BANNER.test(line) && STATUS.test(samples[at + 1] ?? "") && !binds(line);
    pasted[at] ||= (goesOn || headsOutput || LONE_OUTPUT.test(line)) && !SPEAKS.test(line);
  });
}

/** People specify a command in the same form, so a help text counts only below a shell's prompt. */
function markHelpTexts(text: string, lines: readonly Span[], pasted: boolean[]): void {
  const textAt = lineReader(text, lines);
  const isBody = (at: number): boolean =>
    /[ \t]/.test(text.charAt((lines[at]?.start ?? 0) - 1)) &&
    !followsBlankLine(text, lines, at) &&
    !LIST_ITEM.test(textAt(at));
  for (let at = 0, prompt = Number.NEGATIVE_INFINITY; at < lines.length; at++) {
    if (PROMPT.test(textAt(at))) prompt = at;
    if (at - prompt > MOST_ABOVE_USAGE + 1 || !USAGE.test(textAt(at))) continue;
    for (let above = prompt; above < at; above++) pasted[above] ||= !SPEAKS.test(textAt(above));
    pasted[at] = true;
    while (isBody(at + 1) || HELP_AT_MARGIN.test(textAt(at + 1))) pasted[++at] = true;
  }
}

/** A paste may begin in the line of the question that it comes with. */
function splitOpeningQuestion(text: string, stretches: Stretch[]): Stretch[] {
  const [first, ...rest] = stretches;
  const opening =
    first?.form === "paste" ? text.slice(first.start, Math.min(first.end, first.start + SAMPLE_LENGTH)) : "";
  const question = OPENING_QUESTION.exec(opening)?.[0];
  if (!first || !question || !FIRST_PERSON.test(question)) return stretches;
  const end = first.start + question.length;
  return [{ start: first.start, end, form: "typed" }, { ...trimmed(text, end, first.end), form: "paste" }, ...rest];
}

/** Tells what the user typed from what they pasted. It goes mostly by shape, which holds in any language. */
export function splitPastes(text: string, span: Span): Stretch[] {
  const lines = linesOf(text, span);
  if (lines.length < 2) return lines.map(({ start, end }) => ({ start, end, form: "typed" }));

  const pasted = markMachineLines(text, lines);
  markReviewComments(text, lines, pasted);
  markHelpTexts(text, lines, pasted);
  markDocuments(text, lines, pasted);
  markWordyOutput(text, lines, pasted);

  const stretches: Stretch[] = [];
  lines.forEach(({ start, end }, at) => {
    const form = pasted[at] ? "paste" : "typed";
    const open = stretches.at(-1)?.form === form ? stretches.pop() : undefined;
    stretches.push({ start: open?.start ?? start, end, form });
  });
  return splitOpeningQuestion(text, stretches);
}
