import { AnchorKind, Voice } from "../../bindings/engine.ts";
import type { Span } from "../../span.ts";
import { parseFileHint } from "../file-hint.ts";
import { maskSecrets } from "../secrets.ts";
import { contains, isAbsolute, resolvePath } from "../shell/paths.ts";
import { cell, type PlacedPassage, rowHolding, type Survey } from "../survey.ts";
import { declares } from "./declarations.ts";
import { isScratch } from "./file-kinds.ts";
import type { FileRecord, FileTable } from "./files.ts";

/** An exact name that the agent is likely to need again, with the place that makes sense of it. */
export interface Name {
  readonly text: string;
  readonly score: number;
  /** The file that it is, or that it was last seen in. */
  readonly file: FileRecord | undefined;
  readonly isPath: boolean;
  /** Whether anyone used it, as against its merely standing in a file or an output. */
  readonly spoken: boolean;
  /** How much likelier than its score says. */
  readonly prominence: number;
  readonly passage: PlacedPassage;
  /** Its last mention, within the passage. */
  readonly mention: Span;
}

const FILE_NAME = /[\w\])]\.[A-Za-z]\w{0,9}$/;
/** How search tools lead a hit. */
const HIT_PREFIX = /^([^\s:]{1,300}\.\w{1,10})[:-]\d+[:-]/;

const DIFF_SIDE = /^[ab]\/(?=.*\/)/;
const DEPENDENCY = /(?:^|\/)(?:node_modules|vendor|site-packages)\//;
/** Digits strewn among letters of both cases: an id at best, and perhaps a secret that another line gave away. */
const RANDOM = /^(?=\w*[A-Z])(?=\w*[a-z])(?:[A-Za-z]{1,12}\d{1,6}){2}/;
const DOTTED = /^[a-z\d]+(?:\.[a-z\d]+)+$/;
/** Two words and a hyphen are more often English than a name. */
const PLAIN_COMPOUND = /^[A-Za-z]+-[a-z]+$/;
const AGENTS_WRITING = (1 << Voice.agent) | (1 << Voice.edit);
const SILENT_VOICES = (1 << Voice.result) | (1 << Voice.edit);
const SHORTEST_TELLING_NAME = 9;

function hottest({ anchors }: Survey, count: number): number[] {
  const floor = Math.max(1, anchors.score.toSorted().at(-count) ?? 0);
  const rows: number[] = [];
  anchors.score.forEach((score, row) => {
    if (score >= floor && anchors.kind[row] !== AnchorKind.command) rows.push(row);
  });
  return rows.sort((a, b) => cell(anchors.score, b) - cell(anchors.score, a) || b - a).slice(0, count);
}

/** Files are asked for again far more often than symbols, and short local names hardly ever. */
function prominenceOf(text: string, isFolder: boolean, spoken: boolean, declared: boolean): number {
  // In code, `event.status` is a local's field, which only looks like a key or a version.
  if (!spoken && DOTTED.test(text)) return 0;
  if (!declared && RANDOM.test(text)) return 0;
  const isLocal =
    text.length < SHORTEST_TELLING_NAME ||
    text.startsWith("--") ||
    PLAIN_COMPOUND.test(text) ||
    (!spoken && (isFolder || text.includes("-")));
  return (declared ? 0.65 : spoken ? 0.55 : 0.45) * (isLocal ? 0.4 : 1);
}

interface Home {
  readonly file: string;
  readonly declared: boolean;
}

/** The file of each wanted anchor: the one that declares it, or else the last that held it. */
function findHomes(
  { passages, firstLine, lines, mentions, anchors }: Survey,
  wanted: readonly number[],
): Map<number, Home> {
  const isWanted = new Uint8Array(anchors.score.length);
  for (const anchor of wanted) isWanted[anchor] = anchors.kind[anchor] === AnchorKind.path ? 0 : 1;
  const homes = new Map<number, Home>();
  for (let at = passages.length - 1; at >= 0; at--) {
    const { file, text } = passages[at] as PlacedPassage;
    if (file === undefined) continue;
    const end = cell(lines.firstMention, cell(firstLine, at + 1));
    for (let mention = cell(lines.firstMention, cell(firstLine, at)); mention < end; mention++) {
      const anchor = mentions.anchor[mention] as number;
      if (!isWanted[anchor]) continue;
      const declared = declares(text, mentions.start[mention] as number);
      if (declared || !homes.has(anchor)) homes.set(anchor, { file, declared });
      if (declared) isWanted[anchor] = 0;
    }
  }
  return homes;
}

interface Known {
  readonly survey: Survey;
  readonly files: FileTable;
  readonly root: string | undefined;
}

/** A path that opens with the root's last folders was spelled from above the root. */
function placed(path: string, root: string | undefined): string {
  if (root === undefined || isAbsolute(path)) return path;
  const opening = `/${path.split("/", 2).join("/")}/`;
  const above = `${root}/`.lastIndexOf(opening);
  const whole = `${root.slice(0, above)}/${path}`;
  return above >= 0 && contains(root, whole) ? whole : path;
}

/** The best-scoring anchors, best first. Files that were only named join the table. */
export function readNames({ survey, files, root }: Known, count: number): Name[] {
  const { passages, firstLine, lines, mentions, anchors } = survey;
  const wanted = hottest(survey, count);
  const homes = findHomes(survey, wanted);
  return wanted.flatMap((anchor) => {
    const last = cell(anchors.lastMention, anchor);
    const row = rowHolding(lines.firstMention, last);
    const passage = passages[rowHolding(firstLine, row)] as PlacedPassage;
    const mention = { start: cell(mentions.start, last), end: cell(mentions.end, last) };
    const lineStart = cell(lines.start, row);
    const spelled = passage.text.slice(mention.start, mention.end);
    // Out of its line, nothing would show that a name is a password.
    if (maskSecrets(passage.text, mention) !== spelled) return [];
    const text = anchors.kind[anchor] === AnchorKind.path ? parseFileHint(spelled).path : spelled;
    const isPath = anchors.kind[anchor] === AnchorKind.path && FILE_NAME.test(text);

    const home = homes.get(anchor);
    const path = isPath ? text : (home?.file ?? HIT_PREFIX.exec(passage.text.slice(lineStart, lineStart + 320))?.[1]);
    const tidy = path === undefined ? undefined : resolvePath(undefined, path.replace(DIFF_SIDE, ""));
    const file = tidy === undefined ? undefined : (files.find(tidy) ?? files.record(placed(tidy, root)));
    const spoken = (cell(anchors.voices, anchor) & ~SILENT_VOICES) !== 0;
    const isIncidental =
      passage.origin.message.role === "system" || DEPENDENCY.test(path ?? text) || isScratch(path ?? text);
    // A path that only the agent's own writing holds may be an example, or a file that is yet to be made.
    const isWitnessed = (cell(anchors.voices, anchor) & ~AGENTS_WRITING) !== 0;
    const isFolder =
      anchors.kind[anchor] === AnchorKind.path ||
      anchors.kind[anchor] === AnchorKind.url ||
      anchors.kind[anchor] === AnchorKind.hash;
    const prominence =
      (isPath
        ? isWitnessed || file?.lastTouch
          ? 1
          : 0.3
        : prominenceOf(text, isFolder, spoken, home?.declared ?? false)) * (isIncidental ? 0.25 : 1);
    return { text, score: cell(anchors.score, anchor), file, isPath, spoken, prominence, passage, mention };
  });
}
