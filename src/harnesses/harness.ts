import type { JsonRecord } from "../transcript/json.ts";
import type { LogFormatName, Message, Position } from "../transcript/transcript.ts";

/** Takes a log's records in order, and retains only what the transcript needs. */
export interface RecordReader {
  /** Returns false for a record of a kind that it doesn't know. */
  add(record: JsonRecord, position: Position): boolean;
  finish(): Message[];
}

export interface LogFormat {
  readonly name: LogFormatName;
  /** Whether this record could only belong to a log of this format. */
  recognises(record: JsonRecord): boolean;
  /** `header` is the document around the records, and empty for JSON Lines. */
  createReader(header: JsonRecord): RecordReader;
}

/** Where a harness keeps its logs: under `root` in the user's home, or wherever `variable` says, then `inner`. */
export interface LogFolder {
  readonly variable: string;
  readonly root: string;
  readonly inner: string;
  /** Fits the file name of a conversation's log. Its group is the session's id, or the start of it. */
  readonly fileName: RegExp;
  /** Where the harness gives the programs that it starts the session's id. */
  readonly sessionVariable?: string;
  /** Where it gives them the path of the session's log. */
  readonly logVariable?: string;
  /** Names one folder that holds the logs of all projects instead. */
  readonly flatVariable?: string;
  /** For logs that are filed by project: whether the folder with this name is the directory's. */
  isProjectFolder?(name: string, directory: string): boolean;
  /** For the others: whether the log that opens with `head` is the directory's. `digest` is the path's SHA-256. */
  isProjectLog?(head: string, directory: string, digest: string): boolean;
}

/** Who wrote a text that a harness sends in the user's role or the system's. */
export type InjectedForm =
  | "typed"
  | "paste"
  | "command"
  | "interruption"
  | "report"
  | "event"
  | "instructions"
  | "plan"
  | "skill"
  | "notice"
  | "summary"
  | "packet";

export type StandingKind =
  "instructions" | "memory" | "environment" | "skills" | "agents" | "tools" | "plan" | "skill" | "command";

/** Marks a text as one that its harness would send again after a compaction of its own. */
export interface StandingRule {
  readonly kind: StandingKind;
  /** Tells apart the things of one kind: a fixed name, or a pattern whose first group finds it in the text. */
  readonly name?: string | RegExp;
  /** Whether a later text adds to the earlier ones, instead of replacing them. */
  readonly isDelta?: boolean;
  /** Whether it is an instruction file that came with a read in its folder. Nothing limits how many do. */
  readonly isNested?: boolean;
}

/** It runs from the end of `opening` to the last `closing`, or else to the wrapper's end. */
interface Field {
  readonly opening: RegExp;
  readonly closing?: string;
  readonly form: InjectedForm;
}

/** A marker's tag for text in a reminder. Bare text matches it too, but only in the system's role. */
export const REMINDER: RegExp = /^system-reminder$/;

/** How to know one kind of injected text: by the tag around it, by its opening words, or by both. */
export interface Marker {
  readonly tag?: RegExp;
  readonly opening?: RegExp;
  /** Where a user may open in the same way, the text has to end so too. */
  readonly ending?: RegExp;
  readonly form: InjectedForm;
  /** Where the harness relays the user's words: they run from the end of `opening` up to this. */
  readonly closing?: RegExp;
  /** The harness's fixed words, before and after the text itself. */
  readonly preamble?: RegExp;
  readonly postamble?: RegExp;
  /** Where a wrapper holds ids and paths beside its words. The first field that it has counts. */
  readonly fields?: readonly Field[];
  /** For bare system texts that come in a run and may quote anything: a global pattern for each, whole. */
  readonly sections?: RegExp;
  readonly standing?: StandingRule;
}

/** A tool of the harness's own, whose result approves a plan or holds a skill. */
export interface StandingTool extends StandingRule {
  readonly tool: string;
  readonly opening: RegExp;
}

/** `poll` collects a running command's output, `stop` ends it, `skill` loads a skill, and `script` calls other tools. */
export type ToolRole =
  | "read"
  | "search"
  | "edit"
  | "write"
  | "run"
  | "poll"
  | "stop"
  | "todo"
  | "ask"
  | "plan"
  | "delegate"
  | "script"
  | "skill"
  | "outside"
  | "ignore"
  | "other";

/**
 * What a harness puts around a tool's output. `head` and `tail` are cut off, and may capture the exit `code`, the handle
 * of work that is still `running`, and a sign that the user `cancelled` it. One with a head applies only where that matches.
 */
export interface Envelope {
  /** The only tool that it applies to, where any command could print the same. */
  readonly tool?: string;
  readonly head?: RegExp;
  readonly tail?: RegExp;
}

/**
 * How a harness tells the agent of a command that the user ran. Both patterns are anchored and have the flag `d`. The
 * result follows the command, in its text or the next.
 */
export interface UserShell {
  /** Captures the `command`, and may capture a sign that it is `unfinished`. */
  readonly command: RegExp;
  /** Captures the `output`, and may capture `errors`, the exit `code`, and a sign that it was `cancelled` or `killed`. */
  readonly result: RegExp;
  /** Whether a result without an exit code is a success. */
  readonly statesFailure?: boolean;
  readonly escapesXml?: boolean;
}

/** All that is known of one coding agent. In each list, the first entry that fits is taken. */
export interface Harness {
  readonly title: string;
  readonly logFormats?: readonly LogFormat[];
  readonly logFolder?: LogFolder;
  readonly markers?: readonly Marker[];
  /** Its tools' names, separated by spaces. Case, hyphens and underscores don't count. */
  readonly tools?: Readonly<Partial<Record<ToolRole, string>>>;
  readonly standingTools?: readonly StandingTool[];
  readonly envelopes?: readonly Envelope[];
  /** Its mark on a long output of which it shows only the opening, and on one of which it shows the end. */
  readonly cutMarks?: { readonly keepsOpening?: RegExp; readonly keepsEnd?: RegExp };
  /** Whether a command's result lacks the part that would tell how it ended. */
  lacksEnding?(result: string): boolean;
  readonly userShell?: UserShell;
  /** Global patterns for its notices that work in flight has ended. They capture the `handle`, and may a `status` or a `failure`. */
  readonly jobEndings?: readonly RegExp[];
  /** The same for a helper's messages, after which it may or may not work on. */
  readonly jobReports?: readonly RegExp[];
  /** Its shell tools whose results are marked as failed whenever the exit code is not zero. */
  readonly flagsFailure?: readonly string[];
  /** Its shell tools in which a `cd` within the project outlasts the call. */
  readonly keepsDirectory?: readonly string[];
}
