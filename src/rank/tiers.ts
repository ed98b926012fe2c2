/**
 * What a candidate is owed whatever the weights say. These are the hard rules of selection.
 * - `rule`, `lasting-rule`: the user's binding words, the latter saying that they last
 * - `pin`, `note`, `goal`: the caller's pins, the agent's note, and the task with the newest message
 * - `status`: where the work stands
 * - `brief-rule`, `plan`: what binds in the instructions, plan, skills and summary in force, and the rest of that plan
 * - `record`: checks, tasks, effects, dead ends and changed files
 * - `remark`: typed words that asked nothing and set no work going, and so are likely a rule, in any language
 * - `typed`: all else that the user typed
 * - `inherited`: a harness's summary, where the history behind it is gone
 * - `decision`: the agent's choices, and the ways that it gave up, with their reasons
 * - `document`: sentences that the task asks about, or that the agent went on to use
 */
export type Tier =
  RequiredTier | "brief-rule" | "plan" | "record" | "remark" | "typed" | "inherited" | "decision" | "document";
type RequiredTier = (typeof REQUIRED)[number];

const REQUIRED = ["rule", "lasting-rule", "pin", "note", "goal", "status"] as const;

/** Whether the receipt must say so where such a candidate is lost or shortened. */
export function isRequired(tier: Tier | undefined): boolean {
  return REQUIRED.includes(tier as RequiredTier);
}

/** One round of selection: the tiers that it draws on, their order, and the most of the room that it may take. */
export interface Round {
  readonly tiers: readonly Tier[];
  /** `lasting-worth` is worth with age left out. */
  readonly order: "oldest" | "worth" | "lasting-worth";
  readonly share: number;
}

/** Rules go oldest first, so no number of later ones pushes out one for the whole job. Nor can they crowd out the task. */
export const ROUNDS: readonly Round[] = [
  { tiers: ["rule", "lasting-rule"], order: "oldest", share: 0.2 },
  { tiers: ["lasting-rule"], order: "oldest", share: 0.2 },
  { tiers: ["pin"], order: "oldest", share: 1 },
  { tiers: ["note"], order: "oldest", share: 1 },
  { tiers: ["goal"], order: "oldest", share: 1 },
  { tiers: ["status"], order: "oldest", share: 1 },
  { tiers: ["rule", "lasting-rule"], order: "oldest", share: 0.2 },
  { tiers: ["brief-rule"], order: "lasting-worth", share: 0.12 },
  { tiers: ["record"], order: "worth", share: 0.12 },
  { tiers: ["remark"], order: "oldest", share: 0.06 },
  { tiers: ["decision"], order: "lasting-worth", share: 0.05 },
  { tiers: ["typed"], order: "oldest", share: 0.03 },
  { tiers: ["remark", "typed", "rule", "lasting-rule"], order: "lasting-worth", share: 0.18 },
  { tiers: ["plan"], order: "lasting-worth", share: 0.15 },
  { tiers: ["inherited"], order: "lasting-worth", share: 0.25 },
  { tiers: ["document"], order: "worth", share: 0.06 },
];

const SMALLEST_ALLOWANCE = 240;
const STORY: readonly Tier[] = ["brief-rule", "typed", "decision", "plan", "inherited"];

/** In a small packet a share would hold no line at all, so the first rounds take more and the last go without. */
export function allowanceOf({ share, tiers }: Round, room: number, isTold: boolean): number {
  // A note or a summary tells the story, so quotes of it need only half the room.
  const owed = isTold && tiers.some((tier) => STORY.includes(tier)) ? 0.5 : 1;
  return owed * Math.max(room * share, Math.min(SMALLEST_ALLOWANCE, room * 0.4));
}
