import { countTokens } from "../../count-tokens.ts";
import type { Fate, ReceiptEvent } from "../../packet/receipt.ts";
import { type Line, type Place, placeOf, type Script } from "./lines.ts";
import { excerptOf } from "./rows.ts";

const LONGEST_TEXT = 20_000;
const LONGEST_LINK = 160;
const MOST_LINKS = 12;
const PINNED_TEXT = /^pin: "(.+)"$/;
const CITATION = /\[([a-z]{4}\d{3})\]/;

/** A line of the conversation, or one of the packet. */
export type Target = { readonly place: Place } | { readonly packetLine: number };

/** Another event, which the reader can go to. */
export interface Link {
  readonly relation: "Depends on" | "Superseded by" | "Also from";
  readonly place: Place;
  readonly text: string;
  readonly fate: Fate;
}

export interface Inspection {
  readonly text: string;
  /** Absent for a packet line that is computed from many events or from none. */
  readonly place?: Place;
  /** Absent there too, and after the cut. */
  readonly event?: Omit<ReceiptEvent, "text">;
  /** What the selected line of the packet costs, or else all those that show the event. */
  readonly packetTokens: number;
  readonly links: readonly Link[];
  /** What to add to `pins` to keep this line. */
  readonly pin?: string;
}

export interface Subject {
  readonly script: Script;
  readonly lines: readonly Line[];
  readonly events: readonly ReceiptEvent[];
  readonly packet: string;
  readonly masks: boolean;
}

function startOf({ source }: ReceiptEvent): Place {
  return { message: source.message, part: source.part, offset: source.start };
}

function lineAt(lines: readonly Line[], { message, part, offset }: Place): Line | undefined {
  return lines.find(({ origin, end }) => origin.messageIndex === message && origin.partIndex === part && offset < end);
}

function linkTo(relation: Link["relation"], event: ReceiptEvent): Link {
  return { relation, place: startOf(event), text: event.text.slice(0, LONGEST_LINK), fate: event.fate };
}

/** Equal texts share a pointer, so the nearest event that has it is the one meant. */
function linksOf(events: readonly ReceiptEvent[], event: ReceiptEvent): Link[] {
  const at = events.indexOf(event);
  const earlier = (pointer: string): ReceiptEvent | undefined =>
    events.findLast((other, index) => index < at && other.pointer === pointer) ??
    events.find((other) => other.pointer === pointer);
  const successor = events.find((other, index) => index > at && other.pointer === event.supersededBy);
  const needed = event.dependsOn.slice(0, MOST_LINKS).flatMap((pointer) => earlier(pointer) ?? []);
  return [
    ...(successor ? [linkTo("Superseded by", successor)] : []),
    ...needed.map((other) => linkTo("Depends on", other)),
  ];
}

function inspectLine({ script, events, packet, masks }: Subject, line: Line, event = line.event): Inspection {
  const text = excerptOf(script, line, masks, LONGEST_TEXT);
  if (!event) return { text, place: placeOf(line), packetTokens: 0, links: [] };
  const packetLines = packet.split("\n");
  const { text: _whole, ...facts } = event;
  return {
    text,
    place: placeOf(line),
    event: facts,
    packetTokens: countTokens(event.packetLines.map((at) => packetLines[at]).join("\n")),
    links: linksOf(events, event),
    pin: `${line.origin.pointer}.${line.start}`,
  };
}

/** The events behind a packet line. One that is quoted there comes before those that are only told of. */
function sourcesOf(events: readonly ReceiptEvent[], packetLine: number, text: string): ReceiptEvent[] {
  const shown = events.filter(({ packetLines }) => packetLines.includes(packetLine));
  const isQuoted = (event: ReceiptEvent): number => Number(text.includes(event.text.slice(0, 40)));
  if (shown.length > 0) return shown.sort((a, b) => isQuoted(b) - isQuoted(a));
  const cited = CITATION.exec(text)?.[1];
  return events.filter(({ pointer }) => cited !== undefined && pointer.startsWith(cited)).slice(0, 1);
}

export function inspect(subject: Subject, target: Target): Inspection | undefined {
  if ("place" in target) {
    const line = lineAt(subject.lines, target.place);
    return line && inspectLine(subject, line);
  }
  const text = subject.packet.split("\n")[target.packetLine];
  if (text === undefined) return undefined;
  const packetTokens = countTokens(text);
  const [source, ...others] = sourcesOf(subject.events, target.packetLine, text);
  const line = source && lineAt(subject.lines, startOf(source));
  if (!line) return { text, packetTokens, links: [], pin: PINNED_TEXT.exec(text)?.[1] ?? (text.trim() || undefined) };
  const inspection = inspectLine(subject, line, source);
  const alsoFrom = others.slice(0, MOST_LINKS).map((other) => linkTo("Also from", other));
  return { ...inspection, text, packetTokens, links: [...inspection.links, ...alsoFrom] };
}
