import type { LineRange, Span } from "../../span.ts";

export type CheckCategory = "test" | "lint" | "types" | "build" | "format";
export type FileChange = "created" | "edited" | "deleted";
/** How a command follows the one before it. Newlines and `&` count as `;`. */
export type Joiner = "&&" | "||" | ";";

/** What one simple command does. Paths are as typed, relative to the directory of the last `cd` before them. */
export type Action =
  | { readonly type: "cd"; readonly directory: string }
  | { readonly type: "read"; readonly path: string; readonly lines?: LineRange }
  /** Looks around and changes nothing: grep, find, ls, `git log`, `gh pr view`. */
  | { readonly type: "inspect" }
  /**
   * "created" means written whole: a command doesn't tell whether the file was there before. Where the path may be
   * a folder that a file is put into, `nameInside` is that file's.
   */
  | {
      readonly type: "write";
      readonly path: string;
      readonly change: FileChange;
      readonly nameInside?: string;
      readonly isConditional?: boolean;
    }
  /** `key` is equal for two runs of the same check, whatever their redirections, pagers and verbosity flags. */
  | { readonly type: "check"; readonly category: CheckCategory; readonly key: string; readonly piped: boolean }
  /** A git command that changes the repository. */
  | { readonly type: "git"; readonly verb: string }
  /** Reaches beyond the repository. The label reads like "PR opened" or "package published". */
  | { readonly type: "outside"; readonly label: string }
  | { readonly type: "other" };

/**
 * An action with the command that takes it. The effects of one command share one `span` object, and two
 * runs of one line may share their effects.
 */
export type ShellEffect = Action & {
  /** The simple command within the whole line, without its heredoc body or what it is piped into. */
  readonly span: Span;
  /** Its unquoted words, from the program on, without assignments and wrappers such as `sudo` or `timeout`. */
  readonly words: readonly string[];
  /** The name of the first of them, or empty where the output shows that it did nothing. */
  readonly program: string;
  readonly joiner: Joiner;
  /** Where it runs, if a `cd` that doesn't last moved it, as in a subshell. Paths already allow for this. */
  readonly within?: string;
  /** The line doesn't wait for it. */
  readonly inBackground: boolean;
  /** A line can end well, and print no complaint, without it: it is in a branch, or behind `||` or a test. */
  readonly isConditional: boolean;
  /** The heredoc that it reads. */
  readonly input?: string;
  /** The words of the commands that its output is piped through. Empty if the output is captured or sent to a file. */
  readonly filters?: readonly (readonly string[])[];
};

export type CheckEffect = Extract<ShellEffect, { type: "check" }>;

/** Whether the later effect is of the same command, such as its redirection, or of one that it is piped into. */
export function isSamePipe({ span, filters }: ShellEffect, later: ShellEffect): boolean {
  return later.span === span || filters?.includes(later.words) === true;
}

/** Wherever the check's output goes. */
export function endsInCheck(effects: readonly ShellEffect[]): boolean {
  const check = effects.findLast(({ type }) => type === "check");
  const last = effects.at(-1);
  if (!check || !last || !isSamePipe(check, last)) return false;
  // Under `pipefail` a filter may fail the line, as `grep` does where it finds nothing.
  return (
    last.span === check.span || (check.filters ?? []).every(([program]) => program === "tee" || program === "tail")
  );
}

export function looksAround({ type }: Action): boolean {
  return type === "read" || type === "inspect" || type === "cd";
}
