import type { FormatName, Message, ResultPart, Transcript } from "../transcript/transcript.ts";

/** One assistant turn and its tool results. */
export interface Step {
  /** The index of the message that opens it. */
  readonly message: number;
  erred: boolean;
}

/** These write one model response as several messages: reasoning, text, and each call. */
const SPREADS_RESPONSES = new Set<FormatName>(["openai-responses", "codex"]);

function errs({ failed, text }: ResultPart): boolean {
  return failed || text.startsWith("Error:");
}

/** Some hosts give a checkpoint the assistant's role. It is a turn only if the agent goes on to act in it. */
function isTurn({ role, compaction, parts }: Message): boolean {
  if (role !== "assistant" || !compaction) return role === "assistant";
  const isMarked = compaction.retainedAfter !== undefined;
  return parts.some((part) => part.type === "call" || (!isMarked && part.type === "text" && !part.origin));
}

export function readSteps({ format, messages }: Transcript): Step[] {
  const steps: Step[] = [];
  const openCalls = new Map<string, Step[]>();
  let continues = false;
  for (const [index, message] of messages.entries()) {
    if (isTurn(message) && !continues) steps.push({ message: index, erred: false });
    continues = isTurn(message) && SPREADS_RESPONSES.has(format);
    for (const part of message.parts) {
      if (part.type === "call" && message.role === "assistant") {
        const waiting = openCalls.get(part.id) ?? [];
        waiting.push(steps.at(-1) as Step);
        openCalls.set(part.id, waiting);
      } else if (part.type === "result") {
        const step = openCalls.get(part.callId)?.pop();
        if (step && errs(part)) step.erred = true;
      }
    }
  }
  return steps;
}
