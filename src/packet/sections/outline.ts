import type { Warning } from "../../errors.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Message } from "../../transcript/transcript.ts";
import type { Draft } from "../block.ts";
import { draftChecks } from "./checks.ts";
import { draftDeadEnds } from "./dead-ends.ts";
import { draftEffects } from "./effects.ts";
import { draftFiles } from "./files.ts";
import { draftGoal } from "./goal.ts";
import { draftLookUp } from "./look-up.ts";
import { draftLooseEnds } from "./loose-ends.ts";
import { Page } from "./page.ts";
import { draftPins } from "./pins.ts";
import { draftState } from "./state.ts";
import { draftTasks } from "./tasks.ts";
import { draftTimeline } from "./timeline.ts";

/**
 * All that a packet could say, in reading order: where things stand, the story up to the newest step, then names to look up.
 * @param later The messages that follow the packet word for word, where it is part of a request.
 */
export function draftPacket(
  ledger: Ledger,
  pins: readonly string[],
  later: readonly Message[] | undefined,
): { draft: Draft; warnings: Warning[] } {
  const continues = later !== undefined;
  const page = new Page(ledger);
  const told = draftGoal(page, continues);
  const warnings = draftPins(page, pins, later ?? []);
  draftState(page);
  // Beside newer messages, the list would be out of date as it is read.
  if (!continues) draftLooseEnds(page);
  draftChecks(page, told);
  draftTasks(page);
  draftEffects(page);
  draftDeadEnds(page);
  draftFiles(page);
  draftTimeline(page);
  draftLookUp(page);
  return { draft: page.draft, warnings };
}
