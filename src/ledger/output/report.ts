import type { Span } from "../../span.ts";
import type { CheckCategory } from "../shell/effect.ts";

/** What one line says, and of which kind of check, where only one kind of tool prints it. */
export interface Testimony {
  readonly category: CheckCategory | undefined;
  readonly verdict: "passed" | "failed";
}

/** What a tool's output says. Spans are trimmed single lines of that output, in order, so quotes stay exact. */
export interface OutputReport {
  /** Absent where the output doesn't say. */
  readonly verdict?: "passed" | "failed";
  /** The one to three lines that give the totals or the verdict. */
  readonly summary: readonly Span[];
  /** One entry per distinct failure: the line that names it, then up to three that give assertion and place. */
  readonly failures: readonly (readonly Span[])[];
  /** Tells the checks of one command line apart. */
  readonly testimony: readonly Testimony[];
}

/** A result without the harness's envelope of timings, chunk ids and exit codes. */
export interface Unwrapped {
  readonly body: Span;
  /** For JSON: its streams with real line breaks, and blank lines for the rest. Every offset is as in the result. */
  readonly readable?: string;
  readonly exitCode?: number;
  /** The session or task id of a command that was still running, whose end arrives on a later call. */
  readonly runningAs?: string;
  readonly wasCancelled?: true;
  /** A script kept the output to itself, or mixed it with that of other commands. */
  readonly isUnseen?: boolean;
}
