import { asArray, asRecord, asString, type JsonRecord } from "../json.ts";

/** What one block does to the tools, so that a cut can leave out a block that no longer does anything. */
export interface ToolChange {
  readonly effects: readonly string[];
  /** The effects of earlier changes that it ends. */
  readonly undoes: readonly string[];
  /** The definitions that it names. The provider refuses it unless they stand before it. */
  readonly refersTo: readonly string[];
  /** It sets which tools are offered, whichever were before. */
  readonly replacesAll?: boolean;
}

const OFFERED = "offered ";
/** Nothing undoes this, so a change that we can't read is always sent. */
const UNREAD: ToolChange = { effects: ["unread"], undoes: [], refersTo: [] };

const idOf = (names: readonly unknown[]): string => JSON.stringify(names.map(asString));
const offered = (...names: unknown[]): string => OFFERED + idOf(names);
const defined = (...names: unknown[]): string => `defined ${idOf(names)}`;

function combined(changes: readonly ToolChange[]): ToolChange {
  const [effects, undoes, refersTo] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const change of changes) {
    for (const definition of change.refersTo) if (!undoes.has(definition)) refersTo.add(definition);
    for (const effect of change.effects) effects.add(effect);
    for (const effect of change.undoes) undoes.add(effect);
  }
  return { effects: [...effects], undoes: [...undoes], refersTo: [...refersTo] };
}

/** Anthropic keeps a set of names, and a definition replaces the earlier one. The AI SDK spells these its own way. */
function readAnthropicChange(block: unknown): ToolChange {
  const { tool, toolName } = asRecord(block);
  const { type, name = toolName, server_name: server, definition = tool } = asRecord(tool);
  if (toolName || asString(type)?.endsWith("_reference")) {
    const effects = [offered(server, name)];
    return { effects, undoes: effects, refersTo: [defined(server, name)] };
  }
  const { name: given, defer_loading: isDeferred, providerOptions } = asRecord(definition);
  if (!given || (type !== "tool_definition" && type !== "function")) return UNREAD;
  const isWithheld = isDeferred || asRecord(asRecord(providerOptions).anthropic).deferLoading;
  const effects = [defined(server, given), offered(server, given)];
  return { effects, undoes: isWithheld ? effects.slice(0, 1) : effects, refersTo: [] };
}

export function anthropicToolChange(blocks: unknown): ToolChange {
  return combined(asArray(blocks).map(readAnthropicChange));
}

/** OpenAI doesn't say that it takes a reference which changes nothing, so one never undoes another. */
function readResponsesReference(reference: unknown): ToolChange {
  const { type, name, namespace, server_label: server } = asRecord(reference);
  const definition = namespace ? defined("namespace", namespace) : defined(type, server ?? name);
  return { effects: [offered(type, name, namespace ?? server)], undoes: [], refersTo: [definition] };
}

function readResponsesEntry(entry: unknown): ToolChange {
  const { reference, definition } = asRecord(entry);
  if (!definition) return reference ? readResponsesReference(reference) : UNREAD;
  const { type, name, server_label: server, defer_loading: isDeferred } = asRecord(definition);
  const effects = [defined(type, server ?? name), offered(type, name, server)];
  const offersOneTool = (type === "function" || type === "custom") && !isDeferred;
  return { effects, undoes: offersOneTool ? effects : effects.slice(0, 1), refersTo: [] };
}

/**
 * An added definition outlasts a replacement, since a later reference may restore it. Those of a replacement go with
 * it until they are named, or a host that sends all its tools each time would fill the request.
 * @param settings Names whatever else the update sets.
 */
export function responsesToolChange({ add, remove, replace }: JsonRecord, settings: readonly string[]): ToolChange {
  if (!(add ?? remove ?? replace)) return UNREAD;
  const change = combined([
    { effects: settings, undoes: settings, refersTo: [] },
    ...asArray(remove).map(readResponsesReference),
    ...asArray(replace ?? add).map(readResponsesEntry),
  ]);
  return replace ? { ...change, effects: [...settings, offered()], replacesAll: true } : change;
}

/** A search of OpenAI's is needed until later ones have found all its tools. Each finds only some of a namespace. */
export function searchChange(tools: unknown): ToolChange {
  const effects = asArray(tools).flatMap((tool) => {
    const { type, name, server_label: server, tools: members } = asRecord(tool);
    const found = Array.isArray(members) ? members.map((member) => asRecord(member).name) : [undefined];
    return found.map((member) => `found ${idOf([type, name ?? server, member])}`);
  });
  return { effects, undoes: effects, refersTo: [] };
}

interface Keyed {
  readonly key?: string | ToolChange;
}

/**
 * The blocks, less the changes that later ones among them have wholly undone.
 * @param following Blocks that are sent after these, and have to find the definitions that they name.
 */
export function withoutUndone<Block extends Keyed>(
  blocks: readonly Block[],
  following: readonly Keyed[] = [],
): Block[] {
  const { refersTo } = combined(following.flatMap(({ key }) => (typeof key === "object" ? key : [])));
  const [undone, named] = [new Set<string>(), new Set(refersTo)];
  let isReplaced = false;
  const holds = (effect: string): boolean => !undone.has(effect) && !(isReplaced && effect.startsWith(OFFERED));
  function isNeeded({ key: change }: Block): boolean {
    if (typeof change !== "object") return true;
    if (!change.effects.some(holds) && !change.undoes.some((effect) => named.has(effect))) return false;
    for (const effect of change.undoes) {
      undone.add(effect);
      named.delete(effect);
    }
    for (const definition of change.refersTo) named.add(definition);
    isReplaced ||= change.replacesAll === true;
    return true;
  }
  return blocks.toReversed().filter(isNeeded).reverse();
}
