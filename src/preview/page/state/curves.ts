import { computed, effect, signal } from "@preact/signals";
import { isSettled } from "./answers.ts";
import { type Question, question } from "./inputs.ts";
import { complain } from "./notice.ts";

export const CURVE_BUDGETS = [500, 1000, 2000, 4000, 8000, 16_000];

export interface CurvePoint {
  readonly policy: string;
  readonly budget: number;
  readonly kept: number;
  readonly of: number;
}

interface Survey extends Pick<Question, "conversation"> {
  readonly key: string;
  readonly points: readonly CurvePoint[];
}

const survey = signal<Survey>();
let isAsking = false;

/** The curves depend on all the settings but those that they vary. */
function keyOf({ settings: { options, cut } }: Question): string {
  return JSON.stringify([cut, { ...options, budget: undefined, policy: undefined }]);
}

export const curvePoints = computed((): readonly CurvePoint[] => {
  const [asked, known] = [question.value, survey.value];
  return asked && known?.conversation === asked.conversation && known.key === keyOf(asked) ? known.points : [];
});

async function addPoint(asked: Question, points: readonly CurvePoint[]): Promise<void> {
  const { conversation, settings } = asked;
  const { policies } = conversation.defaults;
  const policy = policies[Math.floor(points.length / CURVE_BUDGETS.length)];
  const budget = CURVE_BUDGETS[points.length % CURVE_BUDGETS.length];
  if (policy === undefined || budget === undefined) return;
  isAsking = true;
  const names = await conversation.thorough
    .namesKept({ ...settings, options: { ...settings.options, policy, budget } })
    .finally(() => {
      isAsking = false;
    });
  survey.value = { conversation, key: keyOf(asked), points: [...points, { policy, budget, ...names }] };
}

// A point at a time, and only when nothing else is waiting, so that the curves never hold up the reader.
effect(() => {
  const [asked, points, _afterEachPoint] = [question.value, curvePoints.value, survey.value];
  if (asked && isSettled.value && !isAsking) addPoint(asked, points).catch(complain);
});
