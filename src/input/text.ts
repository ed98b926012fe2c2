import stripAnsi from "strip-ansi";
import { saysSomething } from "../harnesses/drafts.ts";
import { fencedBlocks } from "../harnesses/fences.ts";
import { readContent, resultParts, withOrigin } from "../harnesses/log-content.ts";
import { checkMessageCount } from "../transcript/limits.ts";
import type { Message, Part, Transcript } from "../transcript/transcript.ts";

const SPEAKERS: readonly (readonly [Message["role"], string])[] = [
  ["user", "user|human|you|me"],
  ["assistant", "assistant|ai|agent|model|bot|claude(?: code)?|chatgpt|gpt|gemini|codex|(?:github )?copilot|cursor"],
  ["tool", "tool(?: result| output)?|function|observation"],
  ["system", "system|developer"],
];

const TIME = String.raw`(?:[[(]?\d[\d:/ .TZAPM-]{3,30}[\])]? )?`;
const NAMES = SPEAKERS.map(([role, names]) => `(?<${role}>${names})`).join("|");
/** `User:`, `**User:**`, `**User**`, `## User`, `[User]:`, `You said:`, `[10:42] User:`, `User (10:42):`. */
const LABEL = new RegExp(
  String.raw`^${TIME}(?<open>(?:#{1,6} )?[*_[]{0,3})(?:\p{Extended_Pictographic}\uFE0F? )?(?<name>${NAMES})` +
    String.raw`(?: said)?(?: \([^()\n]{1,60}\))?(?<close>[*_\]]{0,3} ?[:：][*_]{0,3}|[*_\]]{0,3}(?=[ \t]{0,8}$)|\](?= ))[ \t\xa0]?`,
  "gimu",
);

interface Label {
  readonly role: Message["role"];
  /** Its markup and case. A conversation keeps to one, which tells a label from `user: root` in a paste. */
  readonly style: string;
  readonly start: number;
  readonly end: number;
}

function findLabels(text: string): Label[] {
  const blocks = fencedBlocks(text);
  const labels: Label[] = [];
  let block = 0;
  for (const { 0: label, index: start, groups = {} } of text.matchAll(LABEL)) {
    while ((blocks[block]?.end ?? Number.POSITIVE_INFINITY) <= start) block++;
    const { open = "", name = "", close = "" } = groups;
    const [role] = SPEAKERS.find(([speaker]) => groups[speaker] !== undefined) ?? [];
    if (role === undefined || open + close === "" || (blocks[block]?.start ?? Number.POSITIVE_INFINITY) < start)
      continue;
    const style = open.replace(/#+/, "#") + (name === name.toLowerCase() ? "lower" : "upper");
    checkMessageCount(labels.push({ role, style, start, end: start + label.length }));
  }
  const style = labels.find(({ role }) => role === "user" || role === "assistant")?.style;
  return labels.filter((label) => label.style === style);
}

/** Without the blank lines around it, or the rule that separates it from the next turn. */
function tidy(body: string): string {
  const text = body.trimEnd();
  const start = text.lastIndexOf("\n", text.length - text.trimStart().length) + 1;
  return (text.endsWith("\n\n---") ? text.slice(start, -5) : text.slice(start)).trimEnd();
}

function partsOf(role: Message["role"], text: string): Part[] {
  return role === "tool" ? resultParts("", text, false) : readContent(text);
}

/** Reads plain text or Markdown whose turns open with a speaker's label. `firstLine` numbers its first line. */
export function readLabelledText(source: string, firstLine: number): Transcript | undefined {
  // A conversation copied from a terminal has colour codes around its labels.
  const text = stripAnsi(source).replace(/\r\n?/g, "\n");
  const labels = findLabels(text);
  const preamble = tidy(text.slice(0, labels[0]?.start));
  const speakers = new Set(labels.map(({ role }) => role));
  // One label far down a document is a coincidence.
  if (labels.length === 0 || (preamble !== "" && !(speakers.has("user") && speakers.has("assistant"))))
    return undefined;

  let line = firstLine;
  let lineEnd = text.indexOf("\n");
  const turns = labels.map(({ role, start, end }, at): Message => {
    for (; lineEnd !== -1 && lineEnd < start; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    return { role, parts: partsOf(role, tidy(text.slice(end, labels[at + 1]?.start))), position: { line } };
  });
  const title: Message = {
    role: "user",
    parts: withOrigin(readContent(preamble), "injected"),
    position: { line: firstLine },
  };
  return { format: "text", messages: [title, ...turns].filter(saysSomething), warnings: [] };
}
