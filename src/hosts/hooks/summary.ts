import { createHash } from "node:crypto";
import { mkdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Message, Transcript } from "../../transcript/transcript.ts";

// Claude Code asks for the packet before it has put its summary in the log. Just before that, it reports the
// summariser's answer to a SubagentStop hook. A file carries the summary from the one process to the other.

const SUMMARY = /<summary>([\s\S]*)<\/summary>/;
/** An older one is from a compaction that was given up. */
const LONGEST_WAIT_MS = 60_000;

function fileFor(logPath: string): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  return join(cache, "context-ledger", `summary-${createHash("sha256").update(logPath).digest("hex")}`);
}

export async function keepSummary(logPath: string, answer: string): Promise<void> {
  const summary = SUMMARY.exec(answer)?.[1];
  if (!summary) return;
  const path = fileFor(logPath);
  // Without it the packet is still whole, so a home that can't be written to is no failure.
  await mkdir(dirname(path), { recursive: true })
    .then(() => writeFile(path, summary.trim(), { mode: 0o600 }))
    .catch(() => {});
}

export async function takeSummary(logPath: string): Promise<string | undefined> {
  const path = fileFor(logPath);
  const file = await stat(path).catch(() => undefined);
  if (!file) return undefined;
  const summary = await readFile(path, "utf8");
  await rm(path, { force: true });
  return Date.now() - file.mtimeMs < LONGEST_WAIT_MS ? summary : undefined;
}

/** The transcript as it will be once the host has written its summary. */
export function withSummary(transcript: Transcript, text: string | undefined): Transcript {
  if (text === undefined || transcript.messages.at(-1)?.compaction) return transcript;
  const summary: Message = {
    role: "user",
    parts: [{ type: "text", text, origin: "summary" }],
    position: {},
    compaction: {},
  };
  return { ...transcript, messages: [...transcript.messages, summary] };
}
