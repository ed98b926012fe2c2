import * as z from "zod/mini";
import { findCheckpoints, withCuts } from "../fog/checkpoints.ts";
import type { Tally } from "../fog/counts.ts";
import { type FogObservation, observationOf } from "../fog/observation.ts";
import { DEFAULT_WINDOW_STEPS, findSightings, type PlacedSighting, tallyOf } from "../fog/sightings.ts";
import { readTranscript } from "../input/read.ts";
import { optionsSchema, parseWith } from "../options.ts";
import { prepareJob } from "./job.ts";
import { openHistory } from "./open.ts";

const fogOptionsSchema = z.extend(optionsSchema, { windowSteps: z.optional(z.int().check(z.positive())) });

/** With `trigger` and the loop's other options, the loop's own moves of the cut are checkpoints. */
export type FogOptions = z.infer<typeof fogOptionsSchema>;

export function measureHistory(input: unknown, options: FogOptions): { tally: Tally; sightings: PlacedSighting[] } {
  const transcript = readTranscript(input);
  const cuts = options.trigger === undefined ? [] : prepareJob(openHistory(transcript), options).plan.cuts;
  const checkpoints = withCuts(findCheckpoints(transcript.messages), cuts);
  const sightings = findSightings(transcript, checkpoints, { ...options, fogSignals: true });
  return { tally: tallyOf(sightings, checkpoints.length, options.windowSteps ?? DEFAULT_WINDOW_STEPS), sightings };
}

/**
 * Counts what goes wrong in the steps after each compaction, and in all other steps. It changes and writes nothing.
 * @param input A request body, a bare message array, the text of a log, or the result of `readLog`.
 */
export function measureFog(input: unknown, options?: FogOptions): FogObservation {
  return observationOf(measureHistory(input, parseWith(fogOptionsSchema, options)).tally);
}
