import type { LineRange, Span } from "../../span.ts";

export type CheckCategory = "test" | "lint" | "types" | "build" | "format";
export type FileChange = "created" | "edited" | "deleted";

/** What one simple command does. Paths are as typed, relative to the directory of the last `cd` before them. */
export type ShellEffect = (
  | { readonly type: "cd"; readonly directory: string }
  | { readonly type: "read"; readonly path: string; readonly lines?: LineRange }
  /** Looks around and changes nothing: grep, find, ls, `git log`, `gh pr view`. */
  | { readonly type: "inspect" }
  | { readonly type: "write"; readonly path: string; readonly change: FileChange }
  /** `key` is equal for two runs of the same check, whatever their redirections, pagers and verbosity flags. */
  | { readonly type: "check"; readonly category: CheckCategory; readonly key: string; readonly piped: boolean }
  /** A git command that changes the repository. */
  | { readonly type: "git"; readonly verb: string }
  /** Reaches beyond the repository. The label reads like "PR opened" or "package published". */
  | { readonly type: "outside"; readonly label: string }
  | { readonly type: "other" }
) & {
  /** The simple command within the whole line, without its heredoc body or what it is piped into. */
  readonly span: Span;
  /** Its unquoted words, from the program on, without assignments and wrappers such as `sudo` or `timeout`. */
  readonly words: readonly string[];
};
