import type { Json } from "../requests.ts";

const namesOf = (content: Json, key: string): string =>
  (content?.parts ?? []).flatMap((part: Json) => (part[key] ? [part[key].name] : [])).join();

/** Google's client keeps each chunk of a stream as a turn of its own, and the API reads them as one. */
function joinTurns(given: Json[]): Json[] {
  const turns: Json[] = [];
  for (const turn of given) {
    if (turn.role === "model" && turns.at(-1)?.role === "model")
      turns.push({ ...turn, parts: [...turns.pop().parts, ...turn.parts] });
    else turns.push(turn);
  }
  return turns;
}

export function* checkGemini(request: Json): Generator<string> {
  const contents = joinTurns(request.contents);
  if (contents[0]?.role !== "user") yield "contents: the first turn must be the user's";
  for (const [index, content] of contents.entries()) {
    const [before, after] = [contents[index - 1], contents[index + 1]];
    if (!content.parts?.length || content.parts.some(({ text }: Json) => text === ""))
      yield `contents.${index}: parts must not be empty`;
    if (namesOf(content, "functionResponse") !== namesOf(before, "functionCall"))
      yield `contents.${index}: function responses must match the function calls of the turn before`;
    const call = content.parts?.find((part: Json) => part.functionCall);
    if (!call) continue;
    if (before?.role !== "user" || !after)
      yield `contents.${index}: a function call turn must follow a user turn, and be answered`;
    if (!call.thoughtSignature) yield `contents.${index}: Function call is missing a thought_signature`;
  }
}
