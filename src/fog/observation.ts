import { type Counts, type FogSignals, quotient, type Tally } from "./counts.ts";

export interface FogObservation {
  readonly windowSteps: number;
  readonly compactions: number;
  readonly postSteps: number;
  readonly postErrorSteps: number;
  readonly baselineSteps: number;
  readonly baselineErrorSteps: number;
  /** The rates are null without steps, and the ratio also where the baseline has no errors. */
  readonly postErrorRate: number | null;
  readonly baselineErrorRate: number | null;
  readonly fogRatio: number | null;
  readonly signals: { readonly post: FogSignals; readonly baseline: FogSignals };
}

function signalsOf({ steps: _steps, errorSteps: _errorSteps, ...signals }: Counts): FogSignals {
  return signals;
}

export function observationOf({ windowSteps, compactions, post, baseline }: Tally): FogObservation {
  const postErrorRate = quotient(post.errorSteps, post.steps);
  const baselineErrorRate = quotient(baseline.errorSteps, baseline.steps);
  return {
    windowSteps,
    compactions,
    postSteps: post.steps,
    postErrorSteps: post.errorSteps,
    baselineSteps: baseline.steps,
    baselineErrorSteps: baseline.errorSteps,
    postErrorRate,
    baselineErrorRate,
    fogRatio: quotient(postErrorRate, baselineErrorRate),
    signals: { post: signalsOf(post), baseline: signalsOf(baseline) },
  };
}
