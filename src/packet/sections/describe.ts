import { enter, pathKey, relativeTo } from "../../ledger/shell/paths.ts";
import { LONGEST_COMMAND } from "../../ledger/shell/runnable.ts";
import { isLiteral } from "../../ledger/shell/words.ts";
import type { Check, UnseenChange } from "../../ledger/state/checks.ts";
import { succeeded } from "../../ledger/state/verdict.ts";
import { type Action, isCheck, isUsers, leftSandbox, onlyLooks } from "../../ledger/tools/action.ts";
import { shortName } from "../../ledger/tools/table.ts";
import type { LineRange, Span } from "../../span.ts";
import { excerpt, type Piece } from "../block.ts";
import { joined, type Page, plural } from "../page.ts";
import { CUT } from "../print.ts";

/** Only what is shown whole can be run again, and be seen by a later packet to have passed. */
const LONGEST_FAILING_CHECK = 500;
const LONGEST_TARGET = 100;
const MOST_PATHS = 4;
const MORE = / and (?:(?:at least )?\d{1,9}|perhaps) more$/;
const COMMENT = /(?<=\s)#.*/g;
const CLOSED = /"[^"]*"|'[^']*'|\([^()]*\)/g;
const OPENS = /[({'"]|\b(?:for|case)\b/;
const HEREDOC = /(?:"\$\(cat )?<<-?\s?['"]?\w/;

/** Stands before a line of an earlier packet, once the agent has acted since. */
export const EARLIER = "Earlier: ";
export const FRESH = ", no edits since";
export const UNLESS_HELPER = ", unless by a helper";
export const STALE = ", stale: ";
export const DOCS_ONLY = ", to docs only";
export const PERHAPS_STALE: Readonly<Record<UnseenChange, string>> = {
  switch: ", perhaps stale: the branch has changed",
  edit: ", perhaps stale: a file has changed on disk",
};
export const SAME_FAILURE = "that failure";

const OUTCOME_WORDS: Readonly<Record<Action["outcome"], string>> = {
  ok: "",
  failed: " → failed",
  refused: " → stopped by the user before it ran",
  interrupted: " → interrupted by the user",
  pending: " → no result",
  running: " → was still running",
};

export function spanText({ first, last }: LineRange): string {
  return first === last ? `L${first}` : `L${first}-${last}`;
}

/** The pointer that leads to what an action found, or for an edit or a refused call to the call itself. */
export function pointerPiece({ role, call, outputs, outcome }: Action): string {
  const output =
    role === "edit" || role === "write" || outcome === "refused"
      ? undefined
      : outputs.findLast(({ body }) => body.end - body.start > 20);
  return ` [${(output?.origin ?? call.origin).pointer}]`;
}

function afterOpeningCd({ effects: [first, next], target }: Action): number {
  if (first?.type !== "cd" || !next) return 0;
  const between = target.slice(first.span.end, next.span.start).replace(COMMENT, (text) => " ".repeat(text.length));
  // What is closed later in the line has to be opened too.
  const opens = OPENS.test(between.replace(CLOSED, ""));
  return opens ? first.span.end + between.search(/[^\s;&|]/) : next.span.start;
}

/** The command line, from after any `cd` that opens it and up to any heredoc's body. */
export function commandPieces(action: Action, span?: Span, most: number = LONGEST_COMMAND): Piece[] {
  const { target } = action;
  const start = span?.start ?? afterOpeningCd(action);
  const end = span?.end ?? target.trimEnd().length;
  const heredoc = target.slice(start, Math.min(end, start + most)).search(HEREDOC);
  const command = { text: target, start, end: heredoc > 0 ? start + heredoc : end, most, abridges: true };
  return ["`", command, heredoc > 0 ? `${CUT}\`` : "`"];
}

export function commandOf({ action, command }: Check): string {
  return action.target.slice(command.start, command.end);
}

/** Where the part of a command line that is shown began. */
export function placeOf(action: Action, span?: Span): string | undefined {
  const start = span?.start ?? afterOpeningCd(action);
  let directory = action.startDirectory;
  for (const effect of action.effects)
    if (effect.type === "cd" && effect.span.start < start) directory = enter(directory, effect.directory);
  // The subshell around a part is not shown, unless the part begins before its first command.
  const shown = span ? action.effects.filter((effect) => effect.span.end > start && effect.span.end <= span.end) : [];
  const within = shown[0] && shown[0].span.start <= start ? shown[0].within : undefined;
  const isShared = within !== undefined && isLiteral(within) && shown.every((effect) => effect.within === within);
  return isShared ? enter(directory, within) : directory;
}

/** The command line, and its place if that is not the root. */
export function placedCommand(page: Page, action: Action, span?: Span, most?: number): Piece[] {
  const directory = placeOf(action, span);
  const place = directory === undefined ? undefined : page.path(directory);
  return [...commandPieces(action, span, most), ...(place && place.text !== "." ? [" in ", place] : [])];
}

/** @param mayHaveMore An earlier packet left some unnamed, which may or may not be among these. */
export function pathList(
  page: Page,
  paths: readonly string[],
  most: number = MOST_PATHS,
  mayHaveMore = false,
): Piece[] {
  // Without a directory, one file may come both with and without the root.
  const { directory, root } = page.ledger;
  const files = [...new Map(paths.map((path) => [pathKey(path), path])).values()];
  const distinct = directory === undefined ? [...new Set(files.map((path) => relativeTo(root, path)))] : files;
  // Naming the last one takes no more room than counting it.
  const count = distinct.length > most + 1 ? most : distinct.length;
  const listed = joined(
    distinct.slice(0, count).map((path) => [page.path(path)]),
    ", ",
  );
  if (distinct.length > count)
    return [...listed, ` and ${mayHaveMore ? "at least " : ""}${distinct.length - count} more`];
  return mayHaveMore && count > 0 ? [...listed, " and perhaps more"] : listed;
}

export function readPathList(list: string): { paths: string[]; hasMore: boolean } {
  const ending = MORE.exec(list);
  return { paths: list.slice(0, ending?.index).split(", "), hasMore: ending !== null };
}

/** What has changed the files since a check, such as "2 edits and a git pull". */
export function changesSince({ editsSince, gitSince, scriptsSince }: Check): string {
  const { count = 0, verb } = gitSince ?? {};
  const edits = editsSince - count - scriptsSince;
  return [edits && plural(edits, "edit"), scriptsSince && plural(scriptsSince, "script"), verb && `a git ${verb}`]
    .filter(Boolean)
    .join(" and ");
}

function freshnessOf(check: Check): string {
  const { editsSince, onlyDocsSince, helperSince, unseenSince } = check;
  if (editsSince === 0) return unseenSince ? PERHAPS_STALE[unseenSince] : FRESH + (helperSince ? UNLESS_HELPER : "");
  return `${STALE}${changesSince(check)} since${onlyDocsSince && !unseenSince ? DOCS_ONLY : ""}`;
}

export function checkPieces(page: Page, check: Check): Piece[] {
  const { action, command, verdict, isRemote, baseline } = check;
  const inherited =
    baseline === action
      ? " before the first edit"
      : baseline
        ? `, as it did without the edits${pointerPiece(baseline)}`
        : "";
  const freshness = isRemote ? "" : freshnessOf(check);
  const most = verdict === "failed" ? LONGEST_FAILING_CHECK : LONGEST_COMMAND;
  return [
    ...(isRemote ? commandPieces(action, command, most) : placedCommand(page, action, command, most)),
    !isRemote && leftSandbox(action) ? " outside the sandbox" : "",
    `${pointerPiece(action)} ${verdict ?? "ran, verdict unknown"}${inherited}${freshness}`,
  ];
}

function intentPieces(page: Page, action: Action): Piece[] {
  const { role, reads, writes, target, outcome } = action;
  const done = outcome === "ok";
  if (role === "run") {
    const actor = isUsers(action) ? "the user " : "";
    return [outcome === "refused" ? "tried " : `${actor}ran `, ...placedCommand(page, action)];
  }
  if (writes.length > 0) {
    const verb = writes.every(({ change }) => change === "deleted")
      ? "deleted "
      : role === "write"
        ? "wrote "
        : "edited ";
    return [
      done ? verb : "tried to change ",
      ...pathList(
        page,
        writes.map(({ path }) => path),
      ),
    ];
  }
  const [read] = reads;
  if (read) return ["read ", page.path(read.path), read.lines ? ` ${spanText(read.lines)}` : ""];
  const tool = excerpt(shortName(action.tool).replace(/\s+/g, " "), LONGEST_TARGET);
  return target === "" ? ["called ", tool] : ["called ", tool, ' "', excerpt(target, LONGEST_TARGET), '"'];
}

/** Tool, target and outcome, on one line. */
export function actionPieces(page: Page, action: Action, verdict?: Check["verdict"], times = 1): Piece[] {
  const acts = action.role === "outside" || (action.role === "run" && !onlyLooks(action) && !isCheck(action));
  const outcome = verdict ? ` → ${verdict}` : acts && succeeded(action) ? " → ok" : OUTCOME_WORDS[action.outcome];
  return [
    ...intentPieces(page, action),
    times > 1 ? ` ${times}×` : "",
    action.reads.length > 0 && action.outcome === "ok" ? "" : pointerPiece(action),
    outcome,
  ];
}
