/** Which way a feature's weight may point when it is fitted. The signs keep the weights readable. */
export type Sign = "+" | "-" | "±";

/** Every feature is a small whole number. Ages, lengths and counts go up by one as they double. */
export const FEATURES = {
  /** 1 for every candidate. */
  base: "±",

  // Who spoke, and how
  typed: "+",
  pasted: "±",
  reply: "±",
  narration: "±",
  plan: "±",
  /** A commit message, a ticket or a comment. */
  written: "±",
  report: "±",
  skill: "±",
  /** The project's instructions, or other words of the harness. */
  injected: "±",
  summary: "±",

  // What was computed
  state: "±",
  check: "±",
  task: "±",
  effect: "±",
  deadEnd: "±",
  outcome: "±",
  changedFile: "±",
  readFile: "±",
  declaration: "±",
  step: "±",
  editLine: "±",
  output: "±",
  document: "±",
  unresolved: "+",
  minor: "-",
  times: "+",

  // Age
  saidTurnsAgo: "-",
  saidAge: "-",
  computedAge: "-",
  stepAge: "-",

  // Position
  /** In the conversation's first request. */
  opening: "+",
  /** In the agent's newest words, or its newest reply. */
  lastWords: "+",
  /** Said since the task at hand was set. */
  sinceGoal: "+",
  opensMessage: "+",
  closesMessage: "+",
  /** Statements before it in its message, or lines like it before it in its list. */
  place: "-",
  messageLength: "-",

  // What came of it
  /** In a turn that changed files. */
  actedOn: "±",
  /** Said on the way, in a turn that no reply sums up. */
  unreported: "+",
  /** One of several ways that the agent offered. */
  offered: "-",
  /** Eighths of its words that were said again later, that were new, and that the work at hand has. */
  echoed: "±",
  fresh: "+",
  atHand: "+",

  // Shape
  length: "±",
  listItem: "±",
  code: "-",
  tableRow: "±",
  leadIn: "±",
  question: "±",
  emphasis: "+",
  /** Paths, symbols, hashes and the like, up to three. */
  names: "+",

  // Cue words
  ruleCue: "+",
  reasonCue: "+",
} as const satisfies Record<string, Sign>;

export type FeatureName = keyof typeof FEATURES;
export const FEATURE_NAMES = Object.keys(FEATURES) as readonly FeatureName[];

/** Each feature's place in a row. */
export const Column = Object.fromEntries(FEATURE_NAMES.map((name, at) => [name, at])) as Record<FeatureName, number>;

/** What fades with time, and is left out where the question is what lasts. */
export const FADING: readonly FeatureName[] = ["sinceGoal", "saidTurnsAgo", "saidAge", "atHand", "echoed"];
