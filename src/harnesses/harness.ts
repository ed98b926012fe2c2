/** Who wrote a text that a harness sends in the user's role or the system's. */
export type InjectedForm =
  "typed" | "paste" | "command" | "interruption" | "report" | "instructions" | "plan" | "skill" | "notice" | "summary";

export type StandingKind =
  "instructions" | "memory" | "environment" | "skills" | "agents" | "tools" | "plan" | "skill" | "command";

/** Marks a text as one that its harness would send again after a compaction of its own. */
export interface StandingRule {
  readonly kind: StandingKind;
  /** Tells apart the things of one kind: a fixed name, or a pattern whose first group finds it in the text. */
  readonly name?: string | RegExp;
  /** Whether a later text adds to the earlier ones, instead of replacing them. */
  readonly isDelta?: boolean;
}

/** How to know one kind of injected text: by the tag around it, by its opening words, or by both. */
export interface Marker {
  readonly tag?: RegExp;
  readonly opening?: RegExp;
  readonly form: InjectedForm;
  readonly standing?: StandingRule;
}

/** A tool of the harness's own, whose result approves a plan or holds a skill. */
export interface StandingTool extends StandingRule {
  readonly tool: string;
  readonly opening: RegExp;
}

/** All that is known of one coding agent. */
export interface Harness {
  readonly title: string;
  /** The first that fits is taken. */
  readonly markers?: readonly Marker[];
  readonly standingTools?: readonly StandingTool[];
}
