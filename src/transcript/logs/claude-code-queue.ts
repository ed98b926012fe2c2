import { asString, type JsonRecord } from "../json.ts";
import type { Part, Position } from "../transcript.ts";
import type { Draft, History } from "./history.ts";

interface Entry {
  readonly text: string;
  draft: Draft;
}

/** Entries that no later record accounts for stay in the history, but aren't tracked forever. */
const MOST_TRACKED = 64;
const BARE_COMMAND = /^\/[\w:-]+$/;
const TASK_NOTICE = /^(?:<task-notification>|\{"task_id":)/;

function queuedParts(text: string): Part[] {
  if (text === "" || BARE_COMMAND.test(text)) return [];
  return [TASK_NOTICE.test(text) ? { type: "text", text, origin: "injected" } : { type: "text", text }];
}

/** A prompt may join several queued messages, or spell a queued slash command as tags. */
function delivers(prompt: string, queued: string): boolean {
  if (queued.startsWith("/") && prompt.includes(`<command-name>${queued.split(" ", 1)[0]}</command-name>`)) return true;
  return `\n${prompt}\n`.includes(`\n${queued.trim()}\n`) || prompt === queued;
}

/**
 * What the user typed while the agent worked. Some versions record it only as queue operations, and others
 * deliver it again as a prompt or an attachment. It enters the history at once, and gives way to any delivery.
 */
export class PromptQueue {
  readonly #history: History;
  #waiting: Entry[] = [];
  #shown: Entry[] = [];

  constructor(history: History) {
    this.#history = history;
  }

  apply(record: JsonRecord, text: string, position: Position): void {
    const operation = asString(record.operation);
    if (operation === "enqueue") {
      this.#waiting = [...this.#waiting.slice(-MOST_TRACKED), { text, draft: this.#add(text, position) }];
    } else if (operation === "popAll") {
      // Taken back for editing. If it is sent after all, it is queued again.
      this.#waiting = withdraw(this.#waiting, (queued) => text === "" || queued === text);
    } else if (operation === "remove") this.#show(text);
  }

  promptArrived(prompt: string): void {
    this.#waiting = withdraw(this.#waiting, (queued) => delivers(prompt, queued));
    this.#shown = [];
  }

  attachmentArrived(prompt: string): void {
    this.#waiting = withdraw(this.#waiting, (queued) => queued === prompt);
    this.#shown = withdraw(this.#shown, (queued) => queued === prompt);
  }

  /** The agent saw it in mid-turn, so it moves to this point of the history. */
  #show(text: string): void {
    const at = this.#waiting.findIndex((entry) => entry.text === text);
    const [entry] = this.#waiting.splice(Math.max(at, 0), 1);
    if (entry === undefined) return;
    entry.draft.parts = [];
    entry.draft = this.#add(entry.text, entry.draft.position);
    this.#shown = [...this.#shown.slice(-MOST_TRACKED), entry];
  }

  #add(text: string, position: Position): Draft {
    return this.#history.add({ role: "user", parts: queuedParts(text), position });
  }
}

/** Takes the matching entries out of the history, and returns the others. */
function withdraw(entries: readonly Entry[], matches: (text: string) => boolean): Entry[] {
  const others: Entry[] = [];
  for (const entry of entries) {
    if (matches(entry.text)) entry.draft.parts = [];
    else others.push(entry);
  }
  return others;
}
