import { plain } from "../../src/eval/score.ts";
import type { Block } from "../../src/packet/block.ts";
import { compose } from "../../src/packet/compose.ts";
import { isRequired } from "../../src/rank/tiers.ts";
import type { FitCase } from "./cases.ts";

/** A quote's label, or a file's folder, is paid for by whichever of its lines are chosen. */
const LINES_SHARING_A_HEAD = 3;

export interface Row {
  /** The features that aren't 0, as columns and values. */
  readonly columns: Uint8Array;
  readonly values: Uint8Array;
  readonly tokens: number;
  /** A hard rule takes it, whatever its weight. */
  readonly isRequired: boolean;
}

/** A fact is kept where, for one alternative, each span is in a row that is chosen. */
export interface Target {
  readonly kind: string;
  readonly alternatives: readonly (readonly (readonly number[])[])[];
}

/** A case as the fit sees it: the candidates that the product drafts, and which of them hold each fact. */
export interface Example extends FitCase {
  readonly rows: readonly Row[];
  readonly targets: readonly Target[];
}

export function exampleOf(fitCase: FitCase): Example {
  const { page, ranking, printer } = compose(fitCase.history.messages, {});
  const blocks = page.draft.blocks.filter(({ subject, tier }) => subject || isRequired(tier));
  const rows = blocks.map((block): Row => {
    const features = ranking.featuresOf(block) ?? new Uint8Array();
    const columns = Uint8Array.from(features.keys()).filter((column) => features[column] !== 0);
    const head = block.parent?.parent && !block.parent.subject ? block.parent : undefined;
    const share = head ? printer.price(head).tokens / Math.min(head.children.length, LINES_SHARING_A_HEAD) : 0;
    const values = columns.map((column) => features[column] as number);
    return { columns, values, tokens: printer.price(block).tokens + share, isRequired: isRequired(block.tier) };
  });

  const textOf = (block: Block | undefined): string => (block ? printer.price(block).text : "");
  const texts = blocks.map((block) =>
    plain((block.parent?.layout === "files" ? textOf(block.parent) : "") + textOf(block)),
  );
  function holders(span: string): number[] {
    const words = plain(span);
    const whole = texts.flatMap((text, row) => (text.includes(words) ? row : []));
    // A span may run on from one statement into the next.
    return whole.length > 0
      ? whole
      : texts.flatMap((text, row) => (`${text} ${texts[row + 1]}`.includes(words) ? row : []));
  }
  const targets = fitCase.facts.map(({ kind, evidence }) => ({
    kind,
    alternatives: evidence
      .map((spans) => spans.map(holders))
      .filter((spans) => spans.every(({ length }) => length > 0)),
  }));
  return { ...fitCase, rows, targets };
}
