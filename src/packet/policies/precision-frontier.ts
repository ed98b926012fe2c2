import type { Weights } from "../../bindings/engine.ts";
import type { Fact, FactKind, Policy } from "../policy.ts";

/** The kernel's score for a line with nothing special about it. */
const PLAIN_LINE = 100;
/** The anchor score at which a name is worth as much, per token, as a fresh finding. */
const USEFUL_NAME = 80;

export const weights: Weights = {
  // A name that the agent has typed into a call is the likeliest to be typed again.
  mention: { user: 500, agent: 250, call: 700, edit: 120, result: 70, summary: 200, injected: 150 },
  halfLife: 20,
  anchor: {
    path: 200,
    symbol: 100,
    test: 110,
    command: 60,
    branch: 120,
    hash: 100,
    ticket: 120,
    url: 60,
    configKey: 50,
    version: 40,
    errorCode: 80,
  },
  voice: {
    user: PLAIN_LINE,
    agent: PLAIN_LINE,
    call: 0,
    edit: 0,
    result: PLAIN_LINE,
    summary: PLAIN_LINE,
    injected: PLAIN_LINE,
  },
  trait: {
    heading: 0,
    listItem: 0,
    tableRow: 0,
    fence: 0,
    code: 0,
    indented: 0,
    leadIn: 0,
    question: 0,
    opensParagraph: 0,
    repeat: -40,
    ruleCue: 20,
    decisionCue: 25,
    reasonCue: 25,
    failureCue: 15,
    findingCue: 20,
    intentCue: 0,
  },
  recency: 0,
  anchorCap: 40,
  lineAnchorCap: 50,
};

/** Worth per token when fresh, the share of it that never fades, and the age in steps at which the rest has halved. */
type Curve = readonly [fresh: number, lasting: number, halfLife: number];

const CURVES: Readonly<Record<FactKind, Curve>> = {
  goal: [20, 1, 1],
  constraint: [8, 0.9, 60],
  request: [5, 0.35, 60],
  answer: [4, 0.5, 60],
  state: [8, 1, 1],
  decision: [1.8, 0.75, 40],
  finding: [1.4, 0.28, 25],
  question: [1, 0.15, 15],
  narration: [1.5, 0.2, 8],
  plan: [1.3, 0.5, 60],
  task: [4, 0.3, 30],
  outcome: [2, 0.4, 30],
  effect: [3, 0.5, 40],
  "dead-end": [2, 0.6, 30],
  "validation-result": [4, 0.1, 12],
  "file-reference": [3, 0.15, 15],
  "tool-call": [4, 0.02, 4],
  "tool-output": [1.6, 0.1, 4],
  "summary-line": [1.2, 0.7, 60],
  injected: [0.8, 0.6, 30],
  name: [1, 1, 1],
  thinking: [0, 0, 1],
  attachment: [0, 0, 1],
};

/** A turn ages a fact even where it took no steps: the conversation has moved on. */
const STEPS_PER_TURN = 3;

/** Square roots are exact in every runtime, where other powers may differ in the last bit. */
function powerThreeQuarters(value: number): number {
  return Math.sqrt(value * Math.sqrt(value));
}

function worth({ kind, speaker, age, turnsAgo, score, prominence }: Fact): number {
  if (kind === "name") return prominence * powerThreeQuarters(score / USEFUL_NAME);
  const [fresh, lasting, halfLife] = CURVES[kind === "decision" && speaker === "user" ? "constraint" : kind];
  const fade = lasting + ((1 - lasting) * halfLife) / (halfLife + age + turnsAgo * STEPS_PER_TURN);
  return fresh * fade * prominence * (score > 0 ? score / PLAIN_LINE : 1);
}

/** The default. The user's words and the working state come first, then reasons, findings and exact names. */
export const precisionFrontier: Policy = { name: "precision-frontier", weights, worth };
