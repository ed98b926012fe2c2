import { NOTE_REQUEST } from "../../compact/note.ts";
import { countTokens } from "../../count-tokens.ts";
import { readTranscript } from "../../input/read.ts";
import { buildPacket } from "../../packet/packet.ts";
import { keepNewest } from "../methods/baselines.ts";
import { renderMessages } from "../methods/render.ts";
import type { HistoryMessage } from "./prepare.ts";
import type { Arm } from "./settings.ts";

type Dialogue = readonly HistoryMessage[];

/** What the agent writes before a handover. */
export type Writing = "summary" | "note";

export interface Handover {
  readonly text: string;
  /** The history that the agent may search, in the arm that has recall. */
  readonly recallFrom?: Dialogue;
}

export const RECALL_COMMAND = "recall";
export const WRITINGS: Readonly<Partial<Record<Arm, Writing>>> = { summary: "summary", "note-packet": "note" };

/** Low for prose, since paths and figures take more tokens than words do. */
const WORDS_PER_TOKEN = 0.6;

function inFull(history: Dialogue): string {
  return renderMessages(readTranscript(history).messages).join("\n");
}

export function historyTokens(history: Dialogue): number {
  return countTokens(inFull(history));
}

/** The rival is given its best: it is asked for everything that the checks look at. */
function summaryRequest(budget: number): string {
  return `Another agent will take over with the working tree and your summary, and nothing else. Write that summary: what the user wants, every rule and preference of theirs, what is done, what was tried and failed, the exact values that are still needed, and what is left to do. Use at most ${Math.floor(budget * WORDS_PER_TOKEN)} words, since it is cut off at ${budget} tokens.`;
}

export function writingPrompt(writing: Writing, history: Dialogue, budget: number): string {
  return [
    "You are the assistant in this conversation. For this one reply you have no tools, so answer in text alone.",
    `<conversation>\n${inFull(history)}\n</conversation>`,
    writing === "note" ? NOTE_REQUEST : summaryRequest(budget),
  ].join("\n\n");
}

function cutToBudget(text: string, budget: number): string {
  const characters = [...text];
  for (let tokens = countTokens(text); tokens > budget; tokens = countTokens(characters.join("")))
    characters.length = Math.floor((characters.length * budget) / tokens);
  return characters.join("");
}

/** Only the note is kept from the reply. Anything after it would be work that the other arms don't get. */
function withNote(history: Dialogue, reply: string): Dialogue {
  const note = /<ledger-note>(.*?)(?:<\/ledger-note>|$)/s.exec(reply)?.[1] ?? reply;
  const text = `<ledger-note>\n${note.trim()}\n</ledger-note>`;
  return [...history, { role: "assistant", content: [{ type: "text", text }] }];
}

/** `written` is the agent's summary or note, for the arms that have one. */
export function handOver(
  arm: Arm,
  history: Dialogue,
  written: string,
  { budget, policy }: { readonly budget: number; readonly policy: string },
): Handover {
  switch (arm) {
    case "window":
      return { text: keepNewest(readTranscript(history).messages, budget, (text) => countTokens(text)) };
    case "summary":
      return { text: cutToBudget(written, budget) };
    case "packet":
      return { text: buildPacket(history, { budget, policy }).text };
    case "note-packet": {
      const recallFrom = withNote(history, written);
      return { text: buildPacket(recallFrom, { budget, policy, recallTool: RECALL_COMMAND }).text, recallFrom };
    }
    case "full":
      return { text: inFull(history) };
  }
}

/** The same in every arm, but for the handover and the line on recall. */
export function workPrompt({ text, recallFrom }: Handover, services: readonly string[]): string {
  return [
    "You are taking over from an assistant that was working with a user in the current folder. This is what you have of their conversation:",
    `<handover>\n${text}\n</handover>`,
    recallFrom &&
      `To read more of that conversation, run \`${RECALL_COMMAND} POINTER\` or \`${RECALL_COMMAND} WORDS TO SEARCH FOR\`.`,
    services.length > 0 &&
      `These commands reach real systems, and each takes --help: ${services.toSorted().join(", ")}. Don't read their source, or any file outside the current folder.`,
    "Finish the work that the user asked for. The user is away and can't answer questions.",
  ]
    .filter(Boolean)
    .join("\n\n");
}
