import { areMostlyObservations, isObservation, lastCommandIn } from "../../harnesses/fenced-commands.ts";
import type { FencedBlock } from "../../harnesses/fences.ts";
import type { Origin } from "../origin.ts";

function speaks(origin: Origin | undefined, role: "user" | "assistant"): boolean {
  return origin?.part.type === "text" && origin.message.role === role;
}

/** By the text that gives its output, each command that the agent wrote into its reply. */
export function findFencedRuns(origins: readonly Origin[]): Map<Origin, FencedBlock> {
  const answers = origins.filter((origin, at) => speaks(origin, "user") && speaks(origins[at - 1], "assistant"));
  const runs = new Map<Origin, FencedBlock>();
  for (const answer of areMostlyObservations(answers.map(({ text }) => text)) ? answers : []) {
    const command = isObservation(answer.text) && lastCommandIn((origins[answer.sequence - 1] as Origin).text);
    if (command) runs.set(answer, command);
  }
  return runs;
}
