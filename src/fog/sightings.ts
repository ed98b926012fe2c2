import { originsOf } from "../ledger/origin.ts";
import { readActions } from "../ledger/tools/actions.ts";
import { readUtterances } from "../ledger/voice/utterances.ts";
import type { Options } from "../options.ts";
import { readPacket } from "../packet/read-back.ts";
import type { Transcript } from "../transcript/transcript.ts";
import { agentSightings } from "./agent-signals.ts";
import type { Checkpoint } from "./checkpoints.ts";
import { emptyTally, type Sighting, type Tally } from "./counts.ts";
import { readSteps, type Step } from "./steps.ts";
import { userSightings } from "./user-signals.ts";

export const DEFAULT_WINDOW_STEPS = 28;

export interface PlacedSighting extends Sighting {
  /** 1 for the first step after a retained tail, and Infinity before any compaction. */
  readonly stepsSince: number;
}

function stepSightings(steps: readonly Step[]): Sighting[] {
  return steps.flatMap(({ message, erred }): Sighting[] => {
    const step = { name: "steps", message } as const;
    return erred ? [step, { name: "errorSteps", message }] : [step];
  });
}

/** A message takes the place of the newest step up to it, so the user's words go with the step that they answer. */
function stepsSinceByMessage(length: number, steps: readonly Step[], checkpoints: readonly Checkpoint[]): number[] {
  const windowStarts = new Set(checkpoints.map(({ windowStart }) => windowStart));
  const stepStarts = new Set(steps.map(({ message }) => message));
  let stepsSince = Number.POSITIVE_INFINITY;
  let windowOpens = false;
  return Array.from({ length }, (_, message) => {
    windowOpens ||= windowStarts.has(message);
    if (stepStarts.has(message)) [stepsSince, windowOpens] = [windowOpens ? 1 : stepsSince + 1, false];
    return stepsSince;
  });
}

/** Everything that there is to count, with its distance from the nearest compaction before it. */
export function findSightings(
  transcript: Transcript,
  checkpoints: readonly Checkpoint[],
  options: Pick<Options, "tools" | "recallTool" | "fogSignals">,
): PlacedSighting[] {
  const steps = readSteps(transcript);
  let sightings = stepSightings(steps);
  if (options.fogSignals) {
    const origins = originsOf(transcript.messages);
    const actions = readActions(origins, options);
    sightings = sightings.concat(
      userSightings(readUtterances(origins, actions, readPacket)),
      agentSightings(actions.all),
    );
  }
  const distances = stepsSinceByMessage(transcript.messages.length, steps, checkpoints);
  return sightings.map(({ name, message }) => ({ name, message, stepsSince: distances[message] as number }));
}

export function tallyOf(sightings: readonly PlacedSighting[], compactions: number, windowSteps: number): Tally {
  const tally = { ...emptyTally(windowSteps), compactions };
  for (const { name, stepsSince } of sightings) tally[stepsSince <= windowSteps ? "post" : "baseline"][name]++;
  return tally;
}
