import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { Trait } from "../../bindings/engine.ts";
import type { Warning } from "../../errors.ts";
import { has } from "../../ledger/event.ts";
import { objectiveOf } from "../../ledger/goal.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Turn } from "../../ledger/turns.ts";
import type { Options } from "../../options.ts";
import { type Composition, compose } from "../../packet/compose.ts";
import { preparePacket } from "../../packet/packet.ts";
import type { Transcript } from "../../transcript/transcript.ts";
import { fittingPacket, hostBudget, type SizeLimit, withoutInstructions } from "../host-packet.ts";
import { joinLine, wordsOf } from "../init/command-line.ts";
import { CARRY_ON, readChain, recordOf, withEarlierLogs } from "../logs/chain.ts";
import { type Conversation, readConversation, recentConversations } from "../logs/conversations.ts";
import { isOpenCodeSession } from "../logs/opencode-store.ts";
import { OWN_COMMAND } from "../own-copy.ts";
import { withLink } from "./link.ts";
import { handoffSections } from "./sections.ts";
import { readWorkingTree } from "./working-tree.ts";

export interface Handoff {
  /** The next agent's first message. */
  readonly text: string;
  /** Where that agent starts, and the log that its recall reads. */
  readonly directory: string;
  readonly log: string;
  /** For an agent that is given no recall tool: the id under which the packet expects its log. */
  readonly sessionId: string;
  readonly warnings: readonly Warning[];
}

const MOST_OFFERED = 9;
const LONGEST_GOAL = 300;
/** Linux takes 128 KB in one argument, and Windows 32,767 characters in all. */
const ARGUMENT_LIMIT: SizeLimit = {
  size: process.platform === "win32" ? 26_000 : 128_000,
  measure: (text) => Buffer.byteLength(text),
};

/** The ledger and the means to print, with nothing drafted. */
function blankComposition({ messages }: Transcript, options: Options): Composition {
  return compose(messages, options, undefined, undefined, []);
}

/** @param startsAgent False where the text is only printed. */
export async function prepareHandoff(path: string, options: Options, startsAgent: boolean): Promise<Handoff> {
  const own = await readConversation(path);
  const transcript = withoutInstructions(await withEarlierLogs(own, undefined, [path]));
  const lastRecord = own.messages.reduce((last, message) => Math.max(last, recordOf(message)), 0);
  const log = path === "-" || isOpenCodeSession(path) ? path : resolve(path);
  const blank = blankComposition(transcript, options);
  const tree = await readWorkingTree(blank.page.ledger, log);
  const logPath = log === "-" ? undefined : log;
  const sessionId = randomUUID();
  const recall = ["node", OWN_COMMAND, "recall", startsAgent ? `session:${sessionId}` : log];
  const sections = handoffSections(tree, logPath && !options.recallTool ? joinLine(wordsOf(recall)) : undefined);
  const unlinked = preparePacket(transcript, { ...options, logPath: undefined }, undefined, undefined, sections);
  const write = withLink(unlinked, { logPath, lastRecord }, blank);
  const packet = fittingPacket(write, hostBudget(transcript, options), startsAgent ? ARGUMENT_LIMIT : undefined);
  return { text: `${packet}\n\n${CARRY_ON}`, directory: tree.directory, log, sessionId, warnings: transcript.warnings };
}

/** How the task opens, with its secrets masked. */
function goalOf({ turns, goal }: Ledger): string {
  const turn = turns[goal] as Turn;
  const said = turn.request[0] ?? objectiveOf(turn)?.statements.find((event) => !has(event, Trait.heading));
  return said?.origin.masked({ start: said.start, end: Math.min(said.end, said.start + LONGEST_GOAL) }) ?? "";
}

/** The project's recent conversations in every harness, newest first, less those in which nothing was asked. */
export async function conversationsOnOffer(options: Options): Promise<(Conversation & { goal: string })[]> {
  const offers = [];
  for (const conversation of await recentConversations(MOST_OFFERED)) {
    const transcript = await readChain(conversation.path).catch(() => undefined);
    offers.push({ ...conversation, goal: transcript ? goalOf(blankComposition(transcript, options).page.ledger) : "" });
  }
  return offers.filter(({ goal }) => goal !== "");
}
