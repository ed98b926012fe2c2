import { closeSync, fstatSync, fsyncSync, mkdirSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { FogSink } from "../fog-sink.ts";

const LINE_FEED = 0x0a;

/** Only one process can create a file, so only one writes the row. */
function claim(marker: string): boolean {
  try {
    closeSync(openSync(marker, "wx"));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}

function endsInTornLine(file: number): boolean {
  const { size } = fstatSync(file);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== LINE_FEED;
}

/** One write to a file opened with O_APPEND, so that the lines of concurrent writers never mix. */
function appendLine(path: string, line: string, written: () => void): void {
  const file = openSync(path, "a+");
  try {
    writeFileSync(file, `${endsInTornLine(file) ? "\n" : ""}${line}\n`);
    written();
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Appends rows to a JSON Lines file. Rows hold counts alone, so the hashes are empty files in `PATH.seen/`. */
export function fileSink(path: string): FogSink {
  const seen = `${path}.seen`;
  return (row, compactionId) => {
    mkdirSync(seen, { recursive: true });
    const marker = join(seen, compactionId);
    if (!claim(marker)) return;
    let isWritten = false;
    try {
      appendLine(path, JSON.stringify(row), () => {
        isWritten = true;
      });
    } finally {
      // A retry may then write the row after all.
      if (!isWritten) rmSync(marker, { force: true });
    }
  };
}
