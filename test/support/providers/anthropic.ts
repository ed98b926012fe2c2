import { createHash } from "node:crypto";
import type { Json } from "../requests.ts";

const MOST_CACHE_MARKS = 4;

const blocksOf = (content: Json): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
const isThinking = (block: Json) => block?.type === "thinking" || block?.type === "redacted_thinking";
const idsOf = (message: Json, type: string, key: string): string[] =>
  blocksOf(message?.content).flatMap((block) => (block.type === type ? [block[key]] : []));
const withoutMarks = (value: Json) =>
  JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));
const digest = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 16);

/**
 * A signature is the hash of all that came before, thinking aside, and the name of the thinking block before it.
 * So thinking may go from the start or the end, but not from the middle, and can't be put back.
 */
function checkSignatures(request: Json): { problems: string[]; next: string } {
  const problems: string[] = [];
  let prefix = digest(withoutMarks([blocksOf(request.system), request.tools]));
  let previous = "first";
  for (const [index, { role, content }] of request.messages.entries()) {
    for (const block of blocksOf(content)) {
      if (!isThinking(block)) {
        prefix = digest(prefix + role + withoutMarks(block));
        continue;
      }
      const [signedPrefix, signedPrevious] = String(block.signature ?? block.data).split(".");
      if (signedPrefix !== prefix || (previous !== "first" && signedPrevious !== previous))
        problems.push(
          `messages.${index}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`,
        );
      previous = signedPrefix ?? "";
    }
  }
  return { problems, next: `${prefix}.${previous}` };
}

export function anthropicSignature(request: Json): string {
  return checkSignatures(request).next;
}

function* checkManualThinking(messages: Json[]) {
  const start = messages.findLastIndex(
    (message) => message.role === "user" && idsOf(message, "tool_result", "tool_use_id").length === 0,
  );
  const opener = messages.slice(start).find(({ role }) => role === "assistant");
  if (opener && !isThinking(blocksOf(opener.content)[0]))
    yield "When `thinking` is enabled, a final `assistant` message must start with a thinking block";
}

function* checkMessage(message: Json, before: Json, after: Json) {
  const blocks = blocksOf(message.content);
  if (!["user", "assistant", "system"].includes(message.role)) yield "unexpected role";
  if (blocks.length === 0) yield "all messages must have non-empty content";
  if (blocks.some(({ type, text }) => type === "text" && !text?.trim()))
    yield "text content blocks must contain non-whitespace text";
  // System messages in a row are judged as one.
  if (message.role === "system" && (!before || before.role === "assistant" || after?.role === "user"))
    yield "a system message must follow a user turn, and be last or precede an assistant turn";

  const answered = idsOf(after, "tool_result", "tool_use_id");
  for (const id of idsOf(message, "tool_use", "id"))
    if (!answered.includes(id)) yield `\`tool_use\` ids were found without \`tool_result\` blocks after: ${id}`;
  const results = idsOf(message, "tool_result", "tool_use_id");
  for (const id of results)
    if (!idsOf(before, "tool_use", "id").includes(id)) yield `unexpected \`tool_use_id\` in \`tool_result\`: ${id}`;
  if (blocks.slice(0, results.length).some(({ type }) => type !== "tool_result"))
    yield "`tool_result` blocks must come first";
}

export function* checkAnthropic(request: Json): Generator<string> {
  const { messages } = request;
  if (messages[0]?.role !== "user") yield 'messages: first message must use the "user" role';
  for (const [index, message] of messages.entries())
    for (const problem of checkMessage(message, messages[index - 1], messages[index + 1]))
      yield `messages.${index}: ${problem}`;

  const blocks = [...blocksOf(request.system), ...messages.flatMap(({ content }: Json) => blocksOf(content))];
  if ([...blocks, ...(request.tools ?? [])].filter((block) => block.cache_control).length > MOST_CACHE_MARKS)
    yield `A maximum of ${MOST_CACHE_MARKS} blocks with cache_control may be provided`;
  // The models that think manually are older than the binding of thinking to its prefix.
  yield* request.thinking?.type === "enabled" ? checkManualThinking(messages) : checkSignatures(request).problems;
}
