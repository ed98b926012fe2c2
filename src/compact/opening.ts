import type { JsonRecord } from "../transcript/json.ts";
import type { Carried, Content } from "../transcript/requests/entry.ts";
import type { CarriedBlock } from "./carry.ts";
import type { CutPoint } from "./cut.ts";
import type { History } from "./history.ts";

// The templates of Mistral and Gemma, and Bedrock, refuse two turns of one role in a row. These stand between them.
const ACKNOWLEDGEMENT = "Understood.";
const PROMPT = "Go on.";

type Role = Parameters<History["format"]["write"]>[0];

/**
 * The entries that stand for all before the cut:
 *
 *   user: standing material, packet │ carried calls │ their results │ system: standing material, changes of tools
 */
export function openingOf(
  history: History,
  { cut, at, load, opener }: CutPoint,
  packet: string,
): { upToPacket: JsonRecord[]; after: JsonRecord[] } {
  const { format } = history;
  const held: Record<string, Content[]> = { first: [], user: [], assistant: [], tool: [], system: [] };
  let systemRole: Role = "system";
  for (const { message, text } of load.texts) {
    const isSystem = history.outline(message).role === "system";
    if (isSystem && history.entry(message).role === "developer") systemRole = "developer";
    held[isSystem ? "system" : "user"]?.push(text);
  }
  for (const each of load.blocks) {
    const { block, place } = carriedAt(history, each);
    const { role } = history.outline(each.message);
    const call = each.call && format.findCall?.(history.entry(each.call.message), each.call.id);
    if (call) held.assistant?.push(call);
    held[place ?? (call && role === "user" ? "tool" : role)]?.push(block);
  }

  const { first = [], user = [], assistant = [], tool = [], system = [] } = held;
  const write = (role: Role, content: Content[]): JsonRecord[] =>
    content.length > 0 ? format.write(role, content) : [];
  const userIsNext = cut < at && history.outline(cut).role === "user";
  const endsInAssistant = assistant.length > 0 && tool.length === 0;
  // With manual thinking, a carried call would open the turn in progress without any.
  const prompts = endsInAssistant || (assistant.length > 0 && !userIsNext && history.fields.thinksManually);
  const upToPacket = [
    ...write("system", first),
    ...format.write("user", [...user, packet], cacheMarkBefore(history, cut, opener)),
  ];
  const after = [
    ...write("assistant", assistant),
    ...write("tool", tool),
    ...write("user", prompts ? [PROMPT] : []),
    ...write(systemRole, system),
    ...(userIsNext ? acknowledgement(history, cut) : []),
  ];
  return { upToPacket, after };
}

function acknowledgement(history: History, cut: number): JsonRecord[] {
  const { format, leading } = history;
  let reply = cut - 1;
  while (reply > leading && history.outline(reply).role !== "assistant") reply--;
  const fields = format.replyFields?.(history.entry(reply));
  return format.write("assistant", [ACKNOWLEDGEMENT]).map((entry) => ({ ...entry, ...fields }));
}

function carriedAt(history: History, { message, part }: CarriedBlock): Carried {
  return history.message(message).parts[part]?.carried as Carried;
}

/** A mark that is cut passes to the packet, so there are never more than the client set. */
function cacheMarkBefore(history: History, cut: number, opener: readonly number[]): JsonRecord | undefined {
  for (let message = cut - 1; message >= history.leading; message--)
    if (history.outline(message).hasCacheMark && !opener.includes(message))
      return history.format.cacheMark?.(history.entry(message));
  return undefined;
}
