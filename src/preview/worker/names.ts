import { AnchorKind, type Passage, Voice } from "../../bindings/engine.ts";
import { getEngine } from "../../bindings/engines.ts";
import { parseFileHint } from "../../ledger/file-hint.ts";
import { cell } from "../../ledger/scan.ts";
import { maskSecrets } from "../../ledger/secrets.ts";
import { precisionFrontier } from "../../rank/policies.ts";
import { partText } from "../../transcript/pointer.ts";
import type { Message } from "../../transcript/transcript.ts";

const WORD_CHARACTER = /\w/;

export interface NameComparison {
  readonly onlyInSummary: readonly string[];
  readonly onlyInPacket: readonly string[];
  readonly inBoth: number;
}

/** The kernel's anchors, less whole commands. A path goes by its last segment, since texts root it differently. */
function namesIn(text: string): Set<string> {
  const passage: Passage = { text, voice: Voice.agent, age: 0 };
  const { anchors, mentions } = getEngine().scan([passage], precisionFrontier.weights);
  const names = new Set<string>();
  anchors.lastMention.forEach((mention, anchor) => {
    const kind = anchors.kind[anchor];
    const spelled = text.slice(cell(mentions.start, mention), cell(mentions.end, mention));
    const name = kind === AnchorKind.path ? parseFileHint(spelled).path.split(/[\\/]/).findLast(Boolean) : spelled;
    if (name && kind !== AnchorKind.command && WORD_CHARACTER.test(name)) names.add(name);
  });
  return names;
}

export function holdsName(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + name.length))) return true;
  }
  return false;
}

/** The names that the user or the agent wrote in at least two messages. What tools print doesn't count. */
export function recurringNames(messages: readonly Message[]): string[] {
  const seen = new Set<string>();
  const recurring = new Set<string>();
  for (const { role, parts } of messages) {
    const written = parts.filter((part) => part.type === "call" || (part.type === "text" && !part.origin));
    if (role === "system" || written.length === 0) continue;
    const text = written.map((part) => partText(part).slice(part.type === "call" ? part.name.length : 0)).join("\n");
    for (const name of namesIn(text)) (seen.has(name) ? recurring : seen).add(name);
  }
  return [...recurring];
}

/** Only names from the history count, which leaves out the packet's own pointers and whatever a model made up. */
export function compareNames(summary: string, packet: string, history: readonly Message[]): NameComparison {
  const source = maskSecrets(history.flatMap(({ parts }) => parts.map(partText)).join("\n"));
  const names = [...namesIn(`${summary}\n\n${packet}`)].filter((name) => holdsName(source, name));
  const onlyInSummary = names.filter((name) => !holdsName(packet, name));
  const onlyInPacket = names.filter((name) => !holdsName(summary, name));
  return { onlyInSummary, onlyInPacket, inBoth: names.length - onlyInSummary.length - onlyInPacket.length };
}
