import { keepShape } from "../../shapes.ts";
import type { LeftOff, ListedFile } from "../carried/entries.ts";
import type { FileHint } from "../event.ts";
import type { Vacated } from "../repository/checkouts.ts";
import { foldersAbove, resolvePath } from "../shell/paths.ts";
import { type Action, bodyText, runsGit, tookEffect, type Write } from "../tools/action.ts";
import { Deletions } from "./deletions.ts";
import { isScratch } from "./file-kinds.ts";
import { type FileRecord, FileTable } from "./files.ts";
import { Lookout } from "./lookout.ts";
import { Removals, removesFolders, restoredBy } from "./removals.ts";
import { mayHideAbsence } from "./sightings.ts";
import { swapsFiles } from "./staleness.ts";

const LONGEST_RECEIPT = 1200;

/** Whether a tool that writes whole files found none there, if its result says. */
function saysCreated({ role, outputs: [output] }: Action): boolean | undefined {
  if (role !== "write" || !output) return undefined;
  const opening = bodyText(output).slice(0, LONGEST_RECEIPT);
  if (/^(?:File created|Successfully created)/.test(opening)) return true;
  return /^(?:The file .* has been updated|Successfully overwrote)/.test(opening) ? false : undefined;
}

function followMove(file: FileRecord, source: FileRecord): void {
  // What was made in the conversation is new under any name.
  const began = source.earlierStatus ?? source.writes[0]?.change;
  if (isScratch(source.path) || (began === "created" && !source.movedFrom)) return;
  file.movedFrom = source.movedFrom ?? source;
  file.wasEditedBefore =
    source.wasEditedBefore || began === "edited" || source.writes.some(({ change }) => change === "edited");
}

function beganHere({ creations }: FileTable, { earlierStatus, writes: [first] }: FileRecord): boolean {
  return earlierStatus ? earlierStatus === "created" : first !== undefined && creations.has(first);
}

function noteWrite(files: FileTable, file: FileRecord, write: Write, action: Action): void {
  const { change, movedFrom } = write;
  const isNew = file.status === "created" || (saysCreated(action) ?? (change === "created" && file.status === "seen"));
  const source = movedFrom === undefined ? undefined : files.find(movedFrom);
  if (source && source !== file && isNew) followMove(file, source);
  if (isNew && file.status !== "created") files.creations.add(write);
  if (file.status === "seen") files.firstTouches.add(write);
  // It is still the conversation's own, though a commit in between may have made it known to git.
  const isRemade = file.status === "deleted" && !file.movedFrom && beganHere(files, file);
  file.status = change === "deleted" ? "deleted" : isNew || isRemade ? "created" : "edited";
  file.perhaps = undefined;
  file.isMissing = false;
  file.writes.push(write);
}

function noteConditional(file: FileRecord, { change }: Write): void {
  const isThere = file.status !== "seen" && file.status !== "deleted";
  file.isMissing = false;
  if (change === "deleted") file.perhaps = file.status === "deleted" ? undefined : change;
  else file.perhaps = isThere ? "edited" : change;
}

/** Where a sighting tells what became of a change that may have been passed over. A file that is there may be older. */
function settleDoubt(files: FileTable, file: FileRecord, isThere: boolean, action: Action): void {
  const { path, perhaps, status } = file;
  if (perhaps !== "deleted") {
    if (status === "deleted" || (status === "seen" && !isThere)) file.perhaps = undefined;
  } else if (isThere) file.perhaps = undefined;
  else if (status !== "seen") noteWrite(files, file, { path, change: perhaps, added: "", removed: "" }, action);
}

/** A file that is missing may only be on another branch, so it is not called deleted. */
function noteSighting(file: FileRecord, isThere: boolean): void {
  const wasBack =
    file.status === "restored" || (file.status === "read" && (file.writes.length > 0 || !!file.earlierStatus));
  if (isThere) restore(file);
  else if (wasBack) file.status = "deleted";
  file.isMissing = !isThere;
}

function followFolders(files: FileTable, removals: Removals, seenAt: ReadonlyMap<FileRecord, number>): void {
  for (const [file, order] of removals.isEmpty ? [] : seenAt) {
    if ((file.writes.length === 0 && !file.earlierStatus) || file.status === "deleted") continue;
    const folders = foldersAbove(file.path);
    const removal = removals.firstOf(folders, order);
    if (removal?.isConditional) file.perhaps = "deleted";
    else if (removal?.isMove) file.lost = "folder moved";
    else if (removal) file.status = "deleted";
    else for (const folder of folders) restore(files.exactly(folder));
  }
}

export function followWorktrees(files: FileTable, vacated: ReadonlyMap<string, Vacated>): void {
  for (const file of vacated.size > 0 ? files.all : []) {
    const seenAt = file.lastTouch?.call.origin.sequence ?? (file.earlierStatus ? -1 : Number.POSITIVE_INFINITY);
    for (const folder of file.status === "deleted" ? [] : foldersAbove(file.path)) {
      const { how, origin } = vacated.get(folder) ?? {};
      if (origin && origin.call.origin.sequence > seenAt)
        file.lost ??= how === "moved" ? "folder moved" : "worktree removed";
    }
  }
}

function restore(file: FileRecord | undefined): void {
  if (file?.status !== "deleted") return;
  file.status = "restored";
  file.perhaps = undefined;
}

function inherit(
  files: FileTable,
  { path, status, lines, movedFrom, wasEditedBefore }: ListedFile,
  { root, isPasted }: LeftOff,
): FileRecord {
  const file = files.record(resolvePath(root, path), !isPasted);
  if (status === "read") return file.status === "seen" ? Object.assign(file, { status, lines }) : file;
  const source = movedFrom === undefined ? undefined : files.record(resolvePath(root, movedFrom), !isPasted);
  if (source?.status === "seen") source.status = "deleted";
  return Object.assign(file, { status, earlierStatus: status, movedFrom: source, wasEditedBefore });
}

/** Replays reads and writes. A later look at a file, or a change to it, supersedes an earlier read. */
export function readFiles(actions: readonly Action[], earlier: LeftOff): FileTable {
  const files = new FileTable();
  const removals = keepShape(new Removals());
  const seenAt = new Map<FileRecord, number>();
  const lookout = keepShape(new Lookout());
  const mayBeMissing: FileRecord[] = [];
  const deletions = keepShape(new Deletions(files));
  for (const listed of earlier.files ?? []) {
    const file = inherit(files, listed, earlier);
    if (listed.status === "deleted") deletions.note(file.path);
    seenAt.set(file, removals.order);
    if (listed.status === "read") continue;
    lookout.follow(file.path);
    mayBeMissing.push(file);
  }
  function touch(path: string, action: Action): FileRecord {
    const file = files.record(path);
    const last = file.lastTouch;
    if (last && last !== action && last.reads.length === 1 && last.effects.length <= 1) {
      const coversEarlier = action.writes.length > 0 || action.reads.every(({ lines }) => lines === undefined);
      if (coversEarlier) last.call.supersededBy = action.call;
    }
    file.lastTouch = action;
    return file;
  }

  function see(file: FileRecord, isThere: boolean, action: Action): void {
    settleDoubt(files, file, isThere, action);
    noteSighting(file, isThere);
    if (!isThere) return void mayBeMissing.push(file);
    seenAt.set(file, removals.order);
    for (const folder of deletions.at(file.path)) noteSighting(folder, true);
  }

  function isDoubted({ path }: FileHint): boolean {
    const file = files.exactly(path);
    const isGone = file?.status === "deleted" || deletions.at(path).length > 0;
    return isGone || file?.perhaps === "deleted" || file?.isMissing === true;
  }

  function replay(action: Action): void {
    const mayHaveMissed = action.reads.some(isDoubted) && mayHideAbsence(action);
    for (const { path, lines } of mayHaveMissed ? action.reads.filter((read) => !isDoubted(read)) : action.reads) {
      const file = touch(path, action);
      file.reads.push({ action, writesBefore: file.writes.length });
      file.lines = lines;
      if (file.status === "deleted") file.perhaps = undefined;
      if (file.status === "seen" || file.status === "deleted") file.status = "read";
      see(file, true, action);
    }
    const isRecursive = action.writes.some(({ change }) => change === "deleted") && removesFolders(action);
    for (const write of action.writes) {
      const file = touch(write.path, action);
      lookout.follow(write.path);
      removals.note(write, isRecursive);
      if (write.change === "deleted") deletions.note(write.path);
      seenAt.set(file, removals.order);
      if (write.isConditional) noteConditional(file, write);
      else noteWrite(files, file, write, action);
    }
    for (const file of deletions.perhapsUndoneBy(action)) file.perhaps = "created";
    if (!runsGit(action)) return;
    if (action.effects.some(swapsFiles)) for (const file of mayBeMissing.splice(0)) file.isMissing = false;
    for (const path of restoredBy(action)) {
      removals.undo(path);
      // Another worktree may have a file by the same path from its root.
      restore(files.exactly(resolvePath(action.directory, path)) ?? files.find(path));
    }
  }

  for (const action of actions) {
    if (tookEffect(action)) replay(action);
    for (const { path, isThere } of lookout.sightingsBy(action)) see(files.record(path), isThere, action);
  }
  followFolders(files, removals, seenAt);
  return files;
}
