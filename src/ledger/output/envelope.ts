import type { Span } from "../../span.ts";
import type { Unwrapped } from "./report.ts";

/**
 * What a harness puts around a command's output. `head` and `tail` are cut off, and may capture `code` and
 * `running`. An envelope with a head applies only where the head matches.
 */
interface Envelope {
  readonly head?: RegExp;
  readonly tail?: RegExp;
}

const HEAD_CHARACTERS = 8192;
const TAIL_CHARACTERS = 400;
const REMINDER_CHARACTERS = 8192;

const ENVELOPES: readonly Envelope[] = [
  // Codex: exec_command and write_stdin, shell_command, then the JSON of shell and apply_patch.
  {
    head: /^(?:Command: [\s\S]*?\n)??(?:Chunk ID: \w+\n)?Wall time: .*\n(?:Process exited with code (?<code>-?\d+)\n|Process running with session ID (?<running>\w+)\n)?(?:Original token count: \d+\n)?Output:\n?(?:Total output lines: \d+\n)?/,
  },
  { head: /^Exit code: (?<code>-?\d+)\n(?:Wall time: .*\n)?(?:Total output lines: \d+\n)?(?:Output:\n?)?/ },
  { head: /^\{"output": ?"/, tail: /", ?"metadata": ?\{"exit_code": ?(?<code>-?\d+)(?:,[^{}]*)?\}\}$/ },

  // Claude Code: a failed command, a refused call, a background task, then that task's later output.
  { head: /^(?:Error: )?Exit code (?<code>-?\d+)(?:\n|$)/ },
  { head: /^<tool_use_error>/, tail: /<\/tool_use_error>$/ },
  { head: /^(?=Command [^\n]{0,120}?background[^\n]{0,30}? ID: (?<running>[\w-]+))/ },
  {
    head: /^(?:<retrieval_status>\w+<\/retrieval_status>\s*)?<task_id>(?<running>[\w-]+)<\/task_id>\s*(?:<task_type>\w+<\/task_type>\s*)?<status>(?:running|pending)<\/status>\s*(?:<output>)?/,
    tail: /<\/output>$/,
  },
  {
    head: /^(?:<(?:retrieval_status|task_id|task_type)>[\w-]+<\/\w+>\s*){0,3}<status>(?:running|completed|failed|killed)<\/status>\s*(?:<exit_code>(?<code>-?\d+)<\/exit_code>\s*)?(?:<(?:output|stdout|stderr)>)?/,
    tail: /(?:<\/(?:output|stdout|stderr)>\s*)?<timestamp>[^<]*<\/timestamp>$|<\/(?:output|stdout|stderr)>$/,
  },

  // mini-swe-agent
  {
    head: /^<returncode>(?<code>-?\d+)<\/returncode>\s*(?:<warning>[^<]*<\/warning>\s*)?(?:<output(?:_head)?>)?/,
    tail: /<\/output(?:_tail)?>$/,
  },

  // Gemini CLI. Older versions open with the command and list every field.
  {
    head: /^(?:Command: [\s\S]*?\nDirectory: .*\n)?(?:Output|Stdout): (?:\(empty\))?/,
    tail: /(?:\nStderr: \(empty\))?(?:\nError: \(none\))?(?:\nExit Code: (?:(?<code>-?\d+)|\(none\)))?(?:\nSignal: .*)?(?:\nBackground PIDs: .*)?\nProcess Group PGID: .*$|\nExit Code: (?<lastCode>-?\d+)$/,
  },

  // pi, OpenCode, SWE-agent, OpenHands
  { tail: /(?:^|\n)Command exited with code (?<code>-?\d+)$/ },
  { tail: /(?:^|\n)<(?:bash|shell)_metadata>[^<]*<\/\w+_metadata>$/ },
  { tail: /(?:^|\n)\(Open file: .*\)\n\(Current directory: .*\)\nbash-\$$/ },
  {
    tail: /(?:(?:^|\n)\[(?:The command|Current working|Python interpreter).*\]){0,3}\n\[Command finished with exit code (?<code>-?\d+)\]$/,
  },
];

const DIRECTORY_RESET = /(?:^|\n)Shell cwd was reset to .*$/;
const NO_OUTPUT =
  /^(?:\(no (?:output|content)\)|\(Bash completed with no output\)|Your command ran successfully and did not produce any output\.)$/i;

/** Leading spaces stay: they carry meaning in the first line of `git status --short`. */
function withoutBlankEdges(text: string, start: number, end: number): Span {
  let [from, to] = [start, end];
  while (to > from && text.charCodeAt(to - 1) <= 32) to--;
  while (from < to && (text[from] === "\n" || text[from] === "\r")) from++;
  return { start: from, end: to };
}

function lastOf(text: string, { start, end }: Span, characters: number): string {
  return text.slice(Math.max(start, end - characters), end);
}

/** Claude Code appends notes of its own to any tool's result. */
function withoutNotes(text: string): Span {
  let body = withoutBlankEdges(text, 0, text.length);
  while (text.endsWith("</system-reminder>", body.end)) {
    const tail = lastOf(text, body, REMINDER_CHARACTERS);
    const opening = tail.lastIndexOf("<system-reminder>");
    if (opening < 0) break;
    body = withoutBlankEdges(text, body.start, body.end - tail.length + opening);
  }
  const reset = DIRECTORY_RESET.exec(lastOf(text, body, TAIL_CHARACTERS));
  return reset ? withoutBlankEdges(text, body.start, body.end - reset[0].length) : body;
}

function unwrapped(text: string, body: Span, captures: Partial<Record<string, string>>): Unwrapped {
  const code = captures.code ?? captures.lastCode;
  return {
    body: NO_OUTPUT.test(text.slice(body.start, body.end)) ? { start: body.end, end: body.end } : body,
    ...(code !== undefined && { exitCode: Number(code) }),
    ...(captures.running !== undefined && { runningAs: captures.running }),
  };
}

/** Finds the tool's own output inside a result. Only the two ends are read, so size costs nothing. */
export function unwrapResult(text: string): Unwrapped {
  const whole = withoutNotes(text);
  const opening = text.slice(whole.start, Math.min(whole.end, whole.start + HEAD_CHARACTERS));
  for (const envelope of ENVELOPES) {
    const head = envelope.head?.exec(opening);
    if (head === null) continue;
    const start = whole.start + (head?.[0].length ?? 0);
    const tail = envelope.tail?.exec(lastOf(text, { start, end: whole.end }, TAIL_CHARACTERS));
    if (!head && !tail) continue;
    const body = withoutBlankEdges(text, start, whole.end - (tail?.[0].length ?? 0));
    return unwrapped(text, body, { ...head?.groups, ...tail?.groups });
  }
  return unwrapped(text, whole, {});
}
