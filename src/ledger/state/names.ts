import { AnchorKind, Voice } from "../../bindings/engine.ts";
import type { Span } from "../../span.ts";
import { parseFileHint } from "../file-hint.ts";
import { resolvePath } from "../shell/paths.ts";
import { cell, type PlacedPassage, rowHolding, type Survey } from "../survey.ts";
import type { FileRecord, FileTable } from "./files.ts";

/** An exact name that the agent is likely to need again, with the place that makes sense of it. */
export interface Name {
  readonly text: string;
  readonly score: number;
  /** The file that it is, or that it was last seen in. */
  readonly file: FileRecord | undefined;
  readonly isPath: boolean;
  readonly passage: PlacedPassage;
  /** Its last mention and the line around that, within the passage. */
  readonly mention: Span;
  readonly line: Span;
}

const FILE_NAME = /[\w\])]\.[A-Za-z]\w{0,9}$/;
/** How search tools lead a hit. */
const HIT_PREFIX = /^([^\s:]{1,300}\.\w{1,10})[:-]\d+[:-]/;

function hottest({ anchors }: Survey, count: number): number[] {
  const floor = Math.max(1, anchors.score.toSorted().at(-count) ?? 0);
  const rows: number[] = [];
  anchors.score.forEach((score, row) => {
    if (score >= floor && anchors.kind[row] !== AnchorKind.command) rows.push(row);
  });
  return rows.sort((a, b) => cell(anchors.score, b) - cell(anchors.score, a) || b - a).slice(0, count);
}

/** For each anchor, the passage of a file that last held it. Writing a name there counts before reading it. */
function homePassages({ passages, firstLine, lines, mentions, anchors }: Survey): Int32Array {
  const homes = new Int32Array(anchors.score.length).fill(-1);
  for (const voice of [Voice.result, Voice.edit]) {
    passages.forEach((passage, at) => {
      if (passage.voice !== voice || passage.file === undefined) return;
      const end = cell(lines.firstMention, cell(firstLine, at + 1));
      for (let mention = cell(lines.firstMention, cell(firstLine, at)); mention < end; mention++) {
        homes[cell(mentions.anchor, mention)] = at;
      }
    });
  }
  return homes;
}

/** The best-scoring anchors, best first. Files that were only named join the table. */
export function readNames(survey: Survey, files: FileTable, count: number): Name[] {
  const { passages, firstLine, lines, mentions, anchors } = survey;
  const homes = homePassages(survey);
  return hottest(survey, count).map((anchor) => {
    const last = cell(anchors.lastMention, anchor);
    const row = rowHolding(lines.firstMention, last);
    const passage = passages[rowHolding(firstLine, row)] as PlacedPassage;
    const mention = { start: cell(mentions.start, last), end: cell(mentions.end, last) };
    const line = { start: cell(lines.start, row), end: cell(lines.end, row) };
    const spelled = passage.text.slice(mention.start, mention.end);
    const text = anchors.kind[anchor] === AnchorKind.path ? parseFileHint(spelled).path : spelled;
    const isPath = anchors.kind[anchor] === AnchorKind.path && FILE_NAME.test(text);

    const hit = (): string | undefined => HIT_PREFIX.exec(passage.text.slice(line.start, line.start + 320))?.[1];
    const path = isPath ? text : (passages[cell(homes, anchor)]?.file ?? hit());
    const tidy = path === undefined ? undefined : resolvePath(undefined, path);
    const file = tidy === undefined ? undefined : (files.find(tidy) ?? files.record(tidy));
    return { text, score: cell(anchors.score, anchor), file, isPath, passage, mention, line };
  });
}
