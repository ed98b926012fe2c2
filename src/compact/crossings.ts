import type { Options } from "../options.ts";
import type { Crossing } from "./cut.ts";
import { openHistory } from "./history.ts";
import { prepareJob } from "./job.ts";

/** Where the loop has moved the cut over a request's whole history, as indexes into its transcript. */
export function replayCrossings(input: unknown, options: Options): Pick<Crossing, "at" | "cut">[] {
  return prepareJob(openHistory(input), options).plan.crossings.map(({ at, cut }) => ({ at, cut }));
}
