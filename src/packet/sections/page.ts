import { HEADINGS, LABELS, type Section } from "../../ledger/carried/frame.ts";
import { type LedgerEvent, textOf } from "../../ledger/event.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { relativeTo } from "../../ledger/shell/paths.ts";
import { cell } from "../../ledger/survey.ts";
import type { Action } from "../../ledger/tools/action.ts";
import type { Utterance } from "../../ledger/voice/utterances.ts";
import {
  type Block,
  type BlockSpec,
  Draft,
  type Excerpt,
  excerpt,
  excerptOf,
  type Layout,
  type Piece,
  Rank,
} from "../block.ts";
import type { Fact, FactKind } from "../policy.ts";

const LONGEST_OUTPUT_LINE = 220;
const OLDEST_CARRIED_TURN = 4;
const LONGEST_PATH = 160;
const HEADING_MARKS = /^#{1,6} +/;

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function joined(items: readonly (readonly Piece[])[], separator: string): Piece[] {
  return items.flatMap((pieces, at) => (at === 0 ? pieces : [separator, ...pieces]));
}

export function attribution({ form, carried, origin }: Utterance): string {
  return `${LABELS[form]} [${carried?.pointer ?? origin.pointer}]`;
}

function rankOf(event: LedgerEvent): BlockSpec["rank"] {
  if (!event.mustPreserve || event.supersededBy) return undefined;
  return event.kind === "constraint"
    ? Rank.rule
    : event.speaker === "agent" && event.kind !== "plan"
      ? Rank.plot
      : Rank.goal;
}

/** What the sections share: the ledger that they read, the draft that they write, and common ways to do so. */
export class Page {
  readonly ledger: Ledger;
  readonly draft = new Draft();
  /** The declarations that stand beside their files, and need no second telling. */
  readonly declared = new Set<string>();
  readonly #notes = new Map<Section, Utterance[]>();

  constructor(ledger: Ledger) {
    this.ledger = ledger;
    for (const utterance of ledger.utterances) {
      if (utterance.form !== "note" || !utterance.carried) continue;
      const notes = this.#notes.get(utterance.carried.section) ?? [];
      this.#notes.set(utterance.carried.section, notes);
      notes.push(utterance);
    }
  }

  section(section: Section, layout: Layout = "lines"): Block {
    return this.draft.add(this.draft.root, { head: [HEADINGS[section]], layout });
  }

  /** The computed lines that an earlier packet had in a section. */
  carriedNotes(section: Section): LedgerEvent[] {
    return (this.#notes.get(section) ?? []).flatMap(({ statements }) => statements);
  }

  addNote(parent: Block, note: LedgerEvent, kind: FactKind, prominence = 1): Block {
    const fact = { ...this.factOf(note, 0), kind, prominence };
    return this.draft.add(parent, {
      head: [excerptOf(note)],
      quotes: [note],
      fact: note.supersededBy ? undefined : fact,
    });
  }

  path(path: string): Excerpt {
    return excerpt(relativeTo(this.ledger.root, path), LONGEST_PATH);
  }

  factOf(event: LedgerEvent, turnsAgo: number): Fact {
    const { kind, speaker, origin, line, prominence } = event;
    const score = line < 0 ? 0 : cell(this.ledger.survey.lines.score, line);
    return { kind, speaker, text: textOf(event), age: this.ledger.lastStep - origin.step, turnsAgo, score, prominence };
  }

  /** A fact worked out from a tool call, as old as that call. */
  computed(kind: FactKind, action: Action | undefined, text: string, prominence = 1): Fact {
    return { kind, speaker: "tool", text, age: this.ageOf(action), turnsAgo: 0, score: 0, prominence };
  }

  ageOf(action: Action | undefined): number {
    return action ? this.ledger.lastStep - action.call.origin.step : 0;
  }

  /** An attributed quote, from which each statement can be chosen by itself. */
  addQuote(
    parent: Block,
    utterance: Utterance,
    turnsAgo: number,
    statements: readonly LedgerEvent[] = utterance.statements,
  ): Block {
    const quote = this.draft.add(parent, { head: [attribution(utterance)], layout: "quote" });
    const wanted = statements === utterance.statements ? undefined : new Set(statements);
    for (const event of utterance.statements) {
      // Those that aren't wanted still stand in the outline, so that the cut is marked.
      if (wanted?.has(event) === false) {
        this.draft.add(quote, { head: [] });
        continue;
      }
      // What has outlasted one compaction mustn't sink a little further at each of the next.
      const fact = this.factOf(event, utterance.carried ? Math.min(turnsAgo, OLDEST_CARRIED_TURN) : turnsAgo);
      const marks = event.speaker === "user" ? 0 : (HEADING_MARKS.exec(fact.text)?.[0].length ?? 0);
      this.draft.add(quote, {
        head: [{ ...excerptOf(event), start: event.start + marks }],
        quotes: [event],
        fact: event.supersededBy || event.prominence === 0 ? undefined : fact,
        rank: rankOf(event),
      });
    }
    return quote;
  }

  /** Lines of a tool's output that belong together, such as a failing test's name and its assertion. */
  addOutput(
    parent: Block,
    lines: readonly LedgerEvent[],
    kind: FactKind,
    prominence: number,
    rank?: BlockSpec["rank"],
  ): void {
    const [first] = lines;
    if (!first) return;
    const head = joined(
      lines.map((line) => ['"', excerptOf(line, LONGEST_OUTPUT_LINE), '"']),
      "\n ",
    );
    const fact = {
      ...this.factOf(first, 0),
      text: lines.map((line) => textOf(line).slice(0, LONGEST_OUTPUT_LINE)).join("\n"),
      kind,
      prominence,
    };
    this.draft.add(parent, { head, quotes: lines, fact, rank });
  }
}
