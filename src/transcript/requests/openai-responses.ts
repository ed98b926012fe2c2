import { asArray, asNumber, asRecord, asString, isRecord, type JsonRecord } from "../json.ts";
import {
  blocksOf,
  byType,
  callPart,
  carried,
  encryptedTokens,
  holdsBlock,
  interimIf,
  joinedText,
  readContent,
  readRole,
  resultParts,
  rewriteContent,
  signedThinking,
  textParts,
  toJson,
  unknownPart,
  withField,
  without,
  writeBlocks,
} from "./content.ts";
import type { BlockReader, RequestMessage, RequestPart } from "./entry.ts";
import { defineFormat, type RequestFormat } from "./format.ts";
import { asAddress, filePart, fileParts, picturePart } from "./media.ts";
import { responsesToolChange, searchChange } from "./tool-changes.ts";

type Item = Omit<RequestMessage, "position">;

/** A search that the server runs has no `call_id`. */
const TOOL_SEARCH = "tool_search";
const UPDATE = "configuration_update";
/** The provider refuses two updates in a row. */
const BETWEEN_UPDATES = { type: "message", role: "developer", content: "Later:" };

const BLOCKS: Readonly<Record<string, BlockReader>> = {
  input_text: ({ text }) => textParts(text),
  output_text: ({ text }) => textParts(text),
  refusal: ({ refusal }) => textParts(refusal),
  input_image: ({ image_url }) => picturePart(image_url),
  computer_screenshot: ({ image_url }) => picturePart(image_url),
  input_file: ({ file_data, filename, file_url, file_id }) =>
    fileParts(file_data ?? asAddress(file_url), undefined, filename ?? file_url ?? file_id),
  input_audio: ({ audio_url, input_audio, file_id }) =>
    filePart(audio_url ?? asRecord(input_audio).data, "audio", file_id),
  input_video_reference: ({ video_id, file_id }) => filePart(undefined, "video", video_id ?? file_id),
  encrypted_content: (block) => ({ ...unknownPart(block), tokens: encryptedTokens(block.encrypted_content) }),
};

const readBlock = byType(BLOCKS, (block) => {
  if (typeof block.stdout === "string") return [...textParts(block.stdout), ...textParts(block.stderr)];
  return typeof block.text === "string" ? textParts(block.text) : unknownPart(block);
});

const said = (...parts: RequestPart[]): Item => ({ role: "assistant", parts });
const readWhole = (item: JsonRecord): Item => said(unknownPart(item));

/** Routers put Claude's thinking in these items too. */
function isSigned({ type, format, signature }: JsonRecord): boolean {
  return type === "reasoning" && (asString(format)?.startsWith("anthropic") ?? Boolean(signature));
}

function readReasoning(item: JsonRecord): Item {
  const blocks = [...asArray(item.summary), ...asArray(item.content)];
  const text = blocks.map((block) => asString(asRecord(block).text) ?? "").join("\n");
  if (isSigned(item)) return said(signedThinking(text, item.signature ?? item.encrypted_content));
  return said({ type: "thinking", text, hiddenTokens: encryptedTokens(item.encrypted_content) });
}

/** With its id, the provider would ask for the reasoning item that it came with. */
function bareCall(item: JsonRecord): JsonRecord {
  return without(item, "id", "caller");
}

function readCall(item: JsonRecord): Item {
  const input = item.arguments ?? item.input ?? item.action ?? item.actions ?? item.operation ?? item.code;
  const name = item.name ?? asString(item.type)?.replace(/_call$/, "");
  const call = callPart(item.call_id ?? name, name, input);
  const needs = asString(asRecord(item.caller).caller_id);
  // The model goes on without its output, which may come after a cut.
  if (item.async === true) return said({ ...call, needs, carried: { block: bareCall(item), place: "first" } });
  return said(needs ? { ...call, needs } : call);
}

function readOutput(item: JsonRecord): Item {
  const outcomes = asArray(item.output).map((block) => asRecord(asRecord(block).outcome));
  const failed = item.status === "failed" || outcomes.some((outcome) => Boolean(asNumber(outcome.exit_code)));
  const content = readContent(item.output ?? item.result, readBlock);
  return { role: "tool", parts: resultParts(item.call_id ?? item.id, content, failed) };
}

function readVideo(item: JsonRecord): Item {
  const { frames, audio } = asRecord(item.output);
  if (!frames && !audio) return readOutput(item);
  const media = asArray(frames).map((frame) => picturePart(asRecord(frame).image_url));
  if (audio) media.push(filePart(asRecord(audio).audio_url, "audio"));
  return { role: "tool", parts: resultParts(item.call_id, media, false) };
}

/** Each setting holds until it is given again. */
function readUpdate(item: JsonRecord): Item {
  const { type: _type, id: _id, tools, ...settings } = item;
  const named = Object.entries(settings).flatMap(([name, value]) =>
    value ? [name, Object.keys(asRecord(value))] : [],
  );
  const key = tools ? responsesToolChange(asRecord(tools), named.length > 0 ? [toJson(named)] : []) : toJson(named);
  return { role: "system", parts: [carried(without(item, "id"), { key })] };
}

/** Agents are named by paths. What comes from above is the task, which no packet can quote where it is encrypted. */
function readAgentMessage(item: JsonRecord): Item {
  const parts = readContent(item.content, readBlock);
  if (!asString(item.recipient)?.startsWith(`${asString(item.author)}/`))
    return {
      role: "user",
      parts: parts.map((part) => (part.type === "text" ? { ...part, origin: "injected" } : part)),
    };
  if (!holdsBlock(item, ({ type }) => type === "encrypted_content")) return { role: "user", parts };
  // The plain text beside it is a header, which tells a new task from a remark.
  return { role: "user", parts: [carried(without(item, "id"), { key: `agent:${joinedText(parts)}` })] };
}

function readFoundTools(item: JsonRecord): Item {
  const names = asArray(item.tools).map((tool) => asString(asRecord(tool).name));
  const loaded = names.length > 0 ? { carried: { block: without(item, "id"), key: searchChange(item.tools) } } : {};
  return {
    role: "tool",
    parts: resultParts(item.call_id ?? TOOL_SEARCH, textParts(toJson(item.tools)), false, loaded),
  };
}

function readMcpCall(item: JsonRecord): Item {
  const call = { ...callPart(item.id, item.name, item.arguments), needs: asString(item.approval_request_id) };
  const failed = Boolean(item.error) || item.status === "failed";
  return said(call, ...resultParts(item.id, textParts(item.output ?? item.error), failed));
}

/** What a tool that the provider runs was asked, and gave. It is no call, since the same reply goes on to answer. */
function hosted(item: JsonRecord, asked: unknown, found: unknown, read: BlockReader): Item {
  const content = [...textParts(item.type), ...textParts(asked), ...readContent(found, read)];
  return said(...resultParts(item.id ?? item.type, content, item.status === "failed"));
}

function readWebSearch(item: JsonRecord): Item {
  return hosted(item, toJson(item.action), item.results, (found) => textParts(toJson(found)));
}

function readFileSearch(item: JsonRecord): Item {
  return hosted(item, toJson(item.queries), item.results, (found) => [
    ...textParts(toJson(without(found, "text"))),
    ...textParts(found.text),
  ]);
}

function readCodeRun(item: JsonRecord): Item {
  return hosted(item, item.code, item.outputs, (output) =>
    output.type === "image" ? picturePart(output.url) : textParts(output.logs ?? toJson(output)),
  );
}

const ITEMS: Readonly<Record<string, (item: JsonRecord) => Item>> = {
  // The packet records these, or names them with a pointer.
  message: ({ role, content, phase }) => ({
    role: readRole(role),
    parts:
      role === "developer" && content === BETWEEN_UPDATES.content
        ? []
        : interimIf(phase === "commentary", readContent(content, readBlock)),
  }),
  image_generation_call: (item) => said(picturePart(item.result)),
  agent_message: readAgentMessage,
  // A call, its output, its approval and the calls that it made stay or go together.
  function_call: readCall,
  function_call_output: readOutput,
  custom_tool_call: readCall,
  custom_tool_call_output: readOutput,
  computer_call: readCall,
  computer_call_output: readOutput,
  local_shell_call: readCall,
  local_shell_call_output: readOutput,
  shell_call: readCall,
  shell_call_output: readOutput,
  apply_patch_call: readCall,
  apply_patch_call_output: readOutput,
  program: readCall,
  program_output: readOutput,
  tool_search_call: readCall,
  clock_call: readCall,
  clock_call_output: readOutput,
  video_metadata_call: readCall,
  video_metadata_call_output: readOutput,
  video_read_call: readCall,
  video_read_call_output: readVideo,
  mcp_call: readMcpCall,
  mcp_approval_request: (item) => said({ ...unknownPart(item), provides: asString(item.id) }),
  mcp_approval_response: (item) => ({
    role: "tool",
    parts: [{ ...unknownPart(item), needs: asString(item.approval_request_id) }],
  }),
  // These stay or go with their step.
  reasoning: readReasoning,
  web_search_call: readWebSearch,
  file_search_call: readFileSearch,
  code_interpreter_call: readCodeRun,
  current_time_reminder: readWhole,
  compaction_trigger: (item) => ({ role: "system", parts: [unknownPart(item)] }),
  // These are sent again. The provider may ignore what precedes a compaction item, so the packet comes after it.
  tool_search_output: readFoundTools,
  mcp_list_tools: (item) => said(carried(item, { key: `server:${asString(item.server_label)}`, place: "first" })),
  additional_tools: (item) => ({ role: "system", parts: [carried(item, { place: "first" })] }),
  [UPDATE]: readUpdate,
  reasoning_deadline: (item) => said(carried(item, { key: "deadline", place: "system" })),
  compaction(item) {
    const summary = { label: "encrypted summary", tokens: encryptedTokens(item.encrypted_content) };
    return { role: "user", parts: [{ ...carried(item, { place: "first" }), ...summary }], compaction: {} };
  },
  // With this the request isn't cut at all.
  item_reference: (item) => ({ ...readWhole(item), isReference: true }),
};

/** More types keep coming, and their calls and outputs are known by how they are named. */
const readTypedItem = byType(ITEMS, (item) => {
  if (asString(item.type)?.endsWith("_output")) return readOutput(item);
  return typeof item.call_id === "string" ? readCall(item) : readWhole(item);
});

export function readResponsesItem(item: JsonRecord): Item {
  if (typeof item.type === "string") return readTypedItem(item);
  const isReference = item.role === undefined && typeof item.id === "string";
  return readTypedItem({ ...item, type: isReference ? "item_reference" : "message" });
}

export const openaiResponses: RequestFormat = defineFormat({
  name: "openai-responses",
  entryKeys: ["input"],
  blocks: { ...BLOCKS, ...ITEMS },
  claimsBody: ({ input, model, previous_response_id: previous, conversation }) =>
    model !== undefined && Boolean(Array.isArray(input) || typeof input === "string" || previous || conversation),
  claimsEntry: (entry) =>
    entry.role === undefined
      ? /^(?:reasoning|additional_tools|item_reference)$|_call$|_call_output$/.test(asString(entry.type) ?? "")
      : holdsBlock(entry, ({ type }) => /^(?:input_(?:text|image|file)|output_text)$/.test(asString(type) ?? "")),

  readFields: (body) => ({
    model: body.model,
    outputTokens: body.max_output_tokens,
    thinking: [body.reasoning],
    tools: body.tools,
    declared: [body.text],
    isStructured: (asRecord(asRecord(body.text).format).type ?? "text") !== "text",
    constrainsAnswer: (body.tool_choice ?? "auto") !== "auto",
    hidesHistory: Boolean(body.previous_response_id || body.conversation),
  }),
  readSystem: (body) => textParts(body.instructions),
  readEntry: readResponsesItem,
  isDeferred: ({ defer_loading, tools }) =>
    defer_loading === true || (Array.isArray(tools) && tools.every((tool) => asRecord(tool).defer_loading)),
  cacheMark(item) {
    const mark = blocksOf(item).findLast((block) => block.prompt_cache_breakpoint)?.prompt_cache_breakpoint;
    return mark ? { prompt_cache_breakpoint: mark } : undefined;
  },
  findCall: bareCall,

  write(role, content, mark) {
    const texts = content.filter((each) => typeof each === "string");
    const blocks = writeBlocks(texts, mark, role === "assistant" ? "output_text" : "input_text");
    const items = content
      .filter(isRecord)
      .flatMap((item, at, all): JsonRecord[] =>
        item.type === UPDATE && all[at - 1]?.type === UPDATE ? [BETWEEN_UPDATES, item] : [item],
      );
    return [...items, ...(texts.length > 0 ? [{ type: "message", role, content: blocks }] : [])];
  },
  // A user's message after a result would end the turn, and the provider would drop that turn's reasoning.
  append: (item, text) => [item, ...openaiResponses.write("developer", [text])],
  withResults(item, rewrite) {
    if (item.output === undefined) return item;
    const output = rewriteContent(item.output, readBlock, rewrite, "input_text");
    if (item.type !== "shell_call_output" || output === item.output) return withField(item, "output", output);
    const last = asRecord(asArray(item.output).at(-1));
    return { ...item, output: [{ ...last, stdout: asRecord(asArray(output)[0]).text ?? output, stderr: "" }] };
  },
  withoutThinking: (item) => (isSigned(item) ? undefined : item),
});
