import type { RecallRequest } from "../compact/recall/tool.ts";
import { answerRecall, withoutHistory } from "../compact/recall.ts";
import type { Options } from "../options.ts";
import { describeFailure } from "./failure.ts";

export interface RecallAnswer {
  readonly text: string;
  readonly failed: boolean;
}

/** A tool that throws can end the agent's turn, so a failure is an answer too. */
export async function recallFrom(
  history: () => unknown,
  request: RecallRequest,
  options: Options,
): Promise<RecallAnswer> {
  try {
    return { text: answerRecall(await history(), request, options), failed: false };
  } catch (error) {
    return { text: withoutHistory(request) + describeFailure(error, "The history can't be recalled."), failed: true };
  }
}
