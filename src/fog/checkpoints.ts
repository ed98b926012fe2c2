import { findPacket } from "../ledger/carried/frame.ts";
import type { Message } from "../transcript/transcript.ts";

/** A compaction, as indexes into the transcript's messages. */
export interface Checkpoint {
  /** Where it happened. */
  readonly at: number;
  /** The first message after its retained tail. */
  readonly windowStart: number;
}

/** The packet that a message hands to the agent. One that the agent or a tool merely prints is no compaction. */
export function packetIn({ role, parts }: Message): string | undefined {
  if (role === "assistant") return undefined;
  for (const part of parts) {
    if (part.type !== "text") continue;
    const span = findPacket(part.text);
    if (span) return part.text.slice(span.start, span.end);
  }
  return undefined;
}

/** The compactions that a history shows: the harness's own, marked messages, and packets. */
export function findCheckpoints(messages: readonly Message[]): Checkpoint[] {
  const checkpoints: Checkpoint[] = [];
  // A hook adds its packet right after the harness's own compaction, and the two are one event.
  let agentHasActed = true;
  for (const [at, message] of messages.entries()) {
    if (message.compaction) {
      const { retainedAfter } = message.compaction;
      checkpoints.push({ at, windowStart: retainedAfter === undefined ? at : at + 1 + retainedAfter });
      agentHasActed = false;
    } else if (message.role === "assistant") agentHasActed = true;
    else if (agentHasActed && packetIn(message) !== undefined) {
      checkpoints.push({ at, windowStart: at });
      agentHasActed = false;
    }
  }
  return checkpoints;
}

/** A move of the cut keeps its tail before it, so the window opens at once. */
export function withCuts(checkpoints: readonly Checkpoint[], cuts: readonly { at: number }[]): Checkpoint[] {
  return checkpoints.concat(cuts.map(({ at }) => ({ at, windowStart: at }))).sort((a, b) => a.at - b.at);
}
