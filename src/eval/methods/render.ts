import { partText } from "../../transcript/pointer.ts";
import type { Message, Part } from "../../transcript/transcript.ts";

/** Each part as text, under the name of whoever it comes from. `textOf` may put other words in a part's place. */
export function renderMessages(messages: readonly Message[], textOf: (part: Part) => string = partText): string[] {
  return messages.flatMap(({ role, parts }) =>
    parts.map((part) => `${part.type === "text" ? role : part.type}: ${textOf(part)}`),
  );
}
