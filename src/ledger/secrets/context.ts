/** A place where a secret stands. The pattern's one group is the value. */
export interface Context {
  /** Plain words in lower case, with `|` between them. The pattern runs only on text that holds one. */
  readonly cue: string;
  readonly pattern: RegExp;
  /** A further test of the value, beyond its not being a variable or a placeholder. */
  readonly accepts?: (value: string) => boolean;
}
