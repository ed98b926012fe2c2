import { asArray, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import { callPart, readRole, resultParts, textParts, withField } from "./content.ts";
import type { RequestPart } from "./entry.ts";
import { defineFormat, type Earlier, type RequestFormat } from "./format.ts";
import { picturePart } from "./media.ts";

// Ollama's /api/chat. Content is always a string, and a result need not say which call it answers.

const MOST_PARALLEL_CALLS = 64;

function callsOf(entry: JsonRecord): (RequestPart & { id: string; name: string })[] {
  return asArray(entry.tool_calls).map((call, at) => {
    const { name, arguments: input } = asRecord(asRecord(call).function);
    return callPart(asRecord(call).id ?? `${asString(name)}#${at}`, name, input);
  });
}

/** Results come in the order of their calls, unless they name another tool. */
function answeredCall({ tool_call_id: id, tool_name: name }: JsonRecord, earlier?: Earlier): unknown {
  let distance = 1;
  while (distance < MOST_PARALLEL_CALLS && earlier?.(distance)?.role === "tool") distance++;
  const calls = callsOf(earlier?.(distance) ?? {});
  const fits = (call?: { id: string; name: string }): boolean => call?.id === id || call?.name === name;
  const inOrder = calls[distance - 1];
  const named = inOrder && fits(inOrder) && !id ? inOrder : (calls.find((call) => call.id === id) ?? calls.find(fits));
  return (named ?? inOrder)?.id ?? id ?? name;
}

const FIELDS: Readonly<Record<string, (entry: JsonRecord) => RequestPart[]>> = {
  thinking: ({ thinking }) => (asString(thinking) ? [{ type: "thinking", text: thinking as string }] : []),
  content: ({ content }) => textParts(content),
  images: ({ images }) => asArray(images).map(picturePart),
  tool_calls: callsOf,
};

function hasOwnCall(call: unknown): boolean {
  return isRecord(asRecord(asRecord(call).function).arguments) && asRecord(call).type === undefined;
}

export const ollama: RequestFormat = defineFormat({
  name: "ollama",
  entryKeys: ["messages"],
  blocks: FIELDS,
  claimsBody: (body) => isRecord(body.options) || body.keep_alive !== undefined || body.think !== undefined,
  claimsEntry: ({ role, content = "", tool_calls, tool_name, images, thinking }) =>
    role !== undefined &&
    typeof content === "string" &&
    (asArray(tool_calls).some(hasOwnCall) || typeof (tool_name ?? thinking ?? asArray(images)[0]) === "string"),

  readFields: ({ model, tools, format, options, think }) => ({
    model,
    outputTokens: asRecord(options).num_predict,
    thinking: [think],
    window: asRecord(options).num_ctx,
    tools,
    isStructured: Boolean(format),
  }),
  readSystem: () => [],
  readEntry(entry, earlier) {
    const role = readRole(entry.role);
    const parts = Object.values(FIELDS).flatMap((read) => read(entry));
    return { role, parts: role === "tool" ? resultParts(answeredCall(entry, earlier), parts, false) : parts };
  },

  // Ollama joins neighbours of one role before its template sees them.
  write: (role, texts) => texts.map((content) => ({ role, content })),
  append: (entry, text) => [{ ...entry, content: `${asString(entry.content) ?? ""}\n\n${text}` }],
  withResults: (entry, rewrite) =>
    entry.role === "tool" ? withField(entry, "content", rewrite(asString(entry.content) ?? "")) : entry,
});
