import { type Span, wholeOf } from "../span.ts";
import { asRecord, asString } from "../transcript/json.ts";
import type { CallPart, Message, Part, ResultPart } from "../transcript/transcript.ts";
import { anyOf } from "./any-of.ts";
import type { StandingKind, StandingRule } from "./harness.ts";
import { expandedCommand, segmentsOf } from "./injected.ts";
import {
  INSTRUCTION_FILE,
  isOpenCode1Read,
  NESTED_FILE,
  nestedInstructions,
  startOfUpdates,
} from "./opencode-markers.ts";
import { HARNESSES } from "./registry.ts";

export type { StandingKind };

/** A span of a message that its harness would send again after a compaction of its own, wrapper included. */
export interface Standing extends Span {
  readonly kind: StandingKind;
  /** A newer text with this key replaces it, unless that one is a delta. */
  readonly key: string;
  readonly isDelta: boolean;
  readonly isNested: boolean;
  /** The index of the part that the offsets count in. */
  readonly part: number;
  /** The span's text. Where the span only approves a plan, it is that plan. */
  readonly text: string;
  /** Set where the part is the result of this call to the harness's own plan or skill tool. */
  readonly call?: CallPart;
  /** Set where the text is from the agent's reply before this message. */
  readonly isInReply?: boolean;
}

type Turn = Pick<Message, "role" | "parts">;
type Found = Omit<Standing, "part">;

const STANDING_TOOLS = HARNESSES.flatMap(({ standingTools = [] }) => standingTools);
const opensAsStanding = anyOf(STANDING_TOOLS.map(({ opening }) => opening));
const PROPOSAL = "<proposed_plan>";
const NAME_LENGTH = 600;
const MOST_COMPARED = 64;
/** A result follows its call by one message for each call that was made beside it. */
export const MOST_PARALLEL_CALLS = 64;
/** What a line of a list or a field of the environment is about. */
const ENTRY = /^(?:- [^\s:]+(?::[^\s:]+)*|## .+|[\w.:-]+$| *<\w+>)/gm;

function found(
  { kind, name = "", isDelta = false, isNested = false }: StandingRule,
  source: string,
  { start, end }: Span,
): Found {
  const text = source.slice(start, end);
  const key = `${kind}:${typeof name === "string" ? name : (name.exec(text.slice(0, NAME_LENGTH))?.[1] ?? "")}`;
  return { kind, key, isDelta, isNested, start, end, text };
}

function callsBehind({ callId }: ResultPart, messages: readonly Turn[]): CallPart[] {
  return messages
    .flatMap(({ parts }) => parts)
    .filter((part): part is CallPart => part.type === "call" && part.id === callId);
}

/** Any tool can print an approval. Only the call that it answers, which the agent wrote, shows whose it is. */
function inResult(result: ResultPart, before: () => readonly Turn[]): Found[] {
  if (result.failed || !opensAsStanding(result.text)) return [];
  const rule = STANDING_TOOLS.find(({ opening }) => opening.test(result.text));
  const call = callsBehind(result, before()).at(-1);
  if (!rule || call?.name !== rule.tool) return [];
  const standing = { call, ...found(rule, result.text, wholeOf(result.text)) };
  const plan = asString(asRecord(call.input).plan);
  // The user may edit a plan in approving it, and then only the result has their version.
  return [plan && !/^## Approved Plan \(edited/m.test(result.text) ? { ...standing, text: plan } : standing];
}

function afterRead(result: ResultPart, before: () => readonly Turn[]): Found[] | undefined {
  const span = nestedInstructions(result.text);
  const call = span && callsBehind(result, before()).at(-1);
  return call && isOpenCode1Read(call.name, call.input) ? [found(NESTED_FILE, result.text, span)] : undefined;
}

/** Codex proposes a plan in a reply, and its button for approval sends these words. */
function approvedProposal(text: string, before: () => readonly Turn[]): Found | undefined {
  if (!/^\s{0,8}Implement the plan\.?\s*$/i.test(text)) return undefined;
  const reply = before().findLast(({ role }) => role === "assistant");
  const said = reply?.parts.map((part) => (part.type === "text" ? part.text : "")).join("\n") ?? "";
  const [start, end] = [said.indexOf(PROPOSAL), said.lastIndexOf("</proposed_plan>")];
  if (start < 0 || end < start) return undefined;
  const plan = said.slice(start + PROPOSAL.length, end).trim();
  return { ...found({ kind: "plan" }, text, wholeOf(text)), text: plan, isInReply: true };
}

function inText(text: string, previous: Part | undefined, isSystem: boolean): Found[] {
  // A router may join a command's name and its body into one text.
  const joined = isSystem ? undefined : expandedCommand(text);
  const body: StandingRule | undefined = joined ? { kind: "command", name: joined } : undefined;
  const marked: Found[] = [];
  const updates = startOfUpdates(text);
  segmentsOf(text, isSystem).forEach((segment, at, all) => {
    const rule = segment.marker ? segment.marker.standing : at === all.length - 1 && body;
    // A root file that is new opens as a nested one does, but comes in a system message or an update.
    const mayHoldRoot = rule === NESTED_FILE && (isSystem || updates < segment.end);
    if (rule) marked.push(found(mayHoldRoot ? INSTRUCTION_FILE : rule, text, segment));
  });
  const name = previous?.type === "text" ? expandedCommand(previous.text) : undefined;
  const skill = previous?.type === "result" ? /^Launching skill: (\S{1,200})$/.exec(previous.text)?.[1] : undefined;
  // The body of a slash command has no mark of its own. It follows the command's name.
  const isBody =
    !isSystem && marked.length === 0 && (name ?? skill) !== undefined && !/^\s*<system-reminder>/.test(text);
  return isBody ? [found({ kind: name ? "command" : "skill", name: name ?? skill }, text, wholeOf(text))] : marked;
}

function launchesSkill(result: ResultPart, before: () => readonly Turn[]): boolean {
  return (
    result.text.startsWith("Launching skill") && callsBehind(result, before()).some(({ name }) => name === "Skill")
  );
}

function inPart({ role, parts }: Turn, at: number, before: () => readonly Turn[]): Found[] {
  const part = parts[at] as Part;
  if (part.type === "result") return afterRead(part, before) ?? inResult(part, before);
  if (part.type !== "text" || role === "tool" || part.origin === "summary") return [];
  const approved = approvedProposal(part.text, before);
  if (approved) return [approved];
  const last = at > 0 ? undefined : before().at(-1);
  const previous = at > 0 ? parts[at - 1] : last?.role === "assistant" ? undefined : last?.parts.at(-1);
  const isUnrelated = previous?.type === "result" && !launchesSkill(previous, before);
  return inText(part.text, isUnrelated ? undefined : previous, role === "system");
}

/**
 * The standing material in one message, in order. A plan's approval and a command's body are known by what they
 * follow, so give the message's place too, as `messages.flatMap(standingMaterial)` does. Nothing later is read.
 */
export function standingMaterial(message: Turn, index = 0, messages: readonly Turn[] = []): Standing[] {
  return standingIn(message, () => messages.slice(Math.max(0, index - MOST_PARALLEL_CALLS), index));
}

/** @param before Gives the messages of the step so far. Most messages are judged without them. */
export function standingIn(message: Turn, before: () => readonly Turn[]): Standing[] {
  if (message.role === "assistant") return [];
  const material: Standing[] = [];
  for (let part = 0; part < message.parts.length; part++) {
    for (const each of inPart(message, part, before)) material.push({ part, ...each });
  }
  return material;
}

interface Listing<Item extends Standing> {
  readonly item: Item;
  readonly heading: string;
  readonly entries: ReadonlySet<string>;
}

/** A list that is sent again in full, as on resuming, looks like a delta that names the old entries again. */
function repeats(newer: Listing<Standing>, { item, heading, entries }: Listing<Standing>): boolean {
  if (newer.heading !== heading) return false;
  if (entries.size === 0) return newer.item.text === item.text;
  // Tools come back one server at a time, whereas a skill is named twice only in a whole new list.
  let spare = item.kind === "skills" ? (entries.size - 1) / 2 : 0;
  for (const entry of entries) if (!newer.entries.has(entry) && --spare < 0) return false;
  return true;
}

/** Of material given in order, what is still in force: the newest version under each key, and the deltas since. */
export function inForce<Item extends Standing>(material: readonly Item[]): Item[] {
  const byKey = new Map<string, Listing<Item>[]>();
  for (const item of material) {
    const heading = /^(?:<system-reminder>\s*)?(.{0,40})/.exec(item.text)?.[1] ?? "";
    // Two diffs that share a line are still two changes.
    const isList = item.isDelta && !item.text.slice(0, NAME_LENGTH).includes(" changed. Here's the diff:");
    const listing = { item, heading, entries: new Set(isList ? item.text.match(ENTRY) : []) };
    const kept = item.isDelta ? (byKey.get(item.key) ?? []) : [];
    kept.push(...kept.splice(-MOST_COMPARED).filter((older) => !repeats(listing, older)), listing);
    byKey.set(item.key, kept);
  }
  const kept = new Set([...byKey.values()].flat().map(({ item }) => item));
  return material.filter((item) => kept.has(item));
}
