import type { CompactStatus } from "../../compact/finish.ts";
import type { Failure } from "../../compact/plan.ts";
import { countTokens } from "../../count-tokens.ts";
import { readBytes, readBytesWith, readTranscript } from "../../input/read.ts";
import { maskSecrets } from "../../ledger/secrets.ts";
import type { Packet, ReceiptEvent } from "../../packet/receipt.ts";
import { note } from "../../packet/sections/note.ts";
import { getPolicy, policyNames } from "../../rank/policies.ts";
import { sampleRequest } from "../../sample/sample.ts";
import { parseExactly } from "../../transcript/exact-json.ts";
import type { Message, Transcript } from "../../transcript/transcript.ts";
import type { Settings } from "../settings.ts";
import { counterOf, libraryOptions } from "./encoding.ts";
import { type ExportName, exportText } from "./exports.ts";
import { type Inspection, inspect, type Subject, type Target } from "./inspect.ts";
import { lastOf } from "./last-of.ts";
import { Script } from "./lines.ts";
import { compareNames, holdsName, type NameComparison, recurringNames } from "./names.ts";
import { type Outline, outlineOf, runningTotals, summaryIn } from "./outline.ts";
import { type Race, race } from "./race.ts";
import { type Listing, listRows, type View } from "./rows.ts";
import { historyAt, packetWriter, promptFor, type Run, run } from "./run.ts";
import { type Accounts, accountsOf } from "./spending.ts";

export type Source = Blob | "sample";

export interface Defaults {
  readonly policy: string;
  readonly policies: readonly string[];
}

export interface StandingText {
  readonly kind: string;
  readonly text: string;
  readonly tokens: number;
}

/** The packet, and what is known as soon as it is. */
export interface Result {
  readonly text: string;
  readonly tokens: number;
  /** In tokens, as the options and the model's window make it. */
  readonly budget: number;
  /** The lines of the packet that hold the agent's note. */
  readonly noteLines: readonly number[];
  readonly standing: readonly StandingText[];
  readonly warnings: readonly string[];
  readonly mustPreserveShortened: boolean;
  readonly request?: { readonly status: CompactStatus; readonly shortfall?: Failure; readonly asksForNote: boolean };
}

export interface Details extends Accounts {
  readonly tokensBefore: number;
  readonly tokensAfter: number;
  readonly prompt?: { readonly tokens: number; readonly maxSummaryTokens: number };
}

export interface SummaryComparison extends NameComparison {
  readonly text: string;
  readonly tokens: number;
}

function noteLinesOf(packet: string): number[] {
  const lines = packet.split("\n");
  const start = lines.indexOf(note.heading);
  return start < 0 ? [] : [...lines.keys()].slice(start, lines.indexOf("", start));
}

function onScreen(text: string, { options }: Settings): string {
  return options.maskSecrets === false ? text : maskSecrets(text);
}

/** One conversation, and all that the page can ask about it. */
export class Session {
  readonly #transcript: Transcript;
  /** A request is rewritten from this, read as the `compact` command reads it. */
  readonly #exact: Transcript;
  readonly #script: Script;
  readonly #write: (settings: Settings) => Packet;
  /** The curves have their own, so that they don't displace the ledger in use. */
  readonly #writeForCurve: (settings: Settings) => Packet;
  #outline: Outline | undefined;
  readonly #run = lastOf((settings: Settings): Run => run(this.#exact, settings, this.#write));
  #tokenizerTotals: readonly number[] | undefined;
  readonly #names = lastOf((cut: number): string[] => recurringNames(this.#transcript.messages.slice(0, cut)));
  readonly #subject = lastOf((settings: Settings): Subject => {
    const { text, receipt } = this.#run(settings);
    const lines = this.#script.lines(receipt.events, settings.cut);
    const masks = settings.options.maskSecrets !== false;
    return { script: this.#script, lines, events: receipt.events, packet: text, masks };
  });

  constructor(transcript: Transcript, exact: Transcript = transcript) {
    this.#exact = exact;
    this.#transcript = transcript;
    this.#script = new Script(transcript.messages);
    this.#write = packetWriter(transcript);
    this.#writeForCurve = packetWriter(transcript);
  }

  static async open(source: Source): Promise<Session> {
    if (source === "sample") return new Session(readTranscript(sampleRequest()));
    const transcript = await readBytes(source.stream());
    // As a request it would be read again as a plain chat, whose parts and pointers are not those on screen.
    if (transcript.format === "trajectory") return new Session({ ...transcript, request: undefined });
    const isLog = transcript.request === undefined;
    return new Session(transcript, isLog ? transcript : await readBytesWith(parseExactly, source.stream()));
  }

  defaults(): Defaults {
    return { policy: getPolicy().name, policies: policyNames() };
  }

  outline(): Outline {
    this.#outline ??= outlineOf(this.#transcript);
    return this.#outline;
  }

  result(settings: Settings): Result {
    const { text, tokens, receipt, compacted, requestBudget, standing = [] } = this.#run(settings);
    return {
      text,
      tokens,
      budget: requestBudget ?? receipt.budget,
      noteLines: noteLinesOf(text),
      standing: standing.map(({ kind, text, tokens }) => ({ kind, text: onScreen(text, settings), tokens })),
      warnings: [...new Set([...this.#transcript.warnings, ...receipt.warnings].map(({ message }) => message))],
      mustPreserveShortened: receipt.mustPreserveShortened,
      ...(compacted && {
        request: {
          status: compacted.status,
          shortfall: compacted.receipt.shortfall,
          asksForNote: compacted.receipt.asksForNote,
        },
      }),
    };
  }

  #totals({ options }: Settings): readonly number[] {
    if (options.tokenizer === undefined) return this.outline().totals;
    // The page has one tokenizer for as long as it is open.
    this.#tokenizerTotals ??= runningTotals(this.#transcript.messages, counterOf(options));
    return this.#tokenizerTotals;
  }

  details(settings: Settings): Details {
    const { text, tokens, receipt, compacted } = this.#run(settings);
    const before = compacted?.receipt.tokensBefore ?? this.#totals(settings)[settings.cut] ?? 0;
    const after = compacted?.receipt.tokensAfter ?? tokens;
    const isCall = ({ source }: ReceiptEvent): boolean =>
      this.#transcript.messages[source.message]?.parts[source.part]?.type === "call";
    const prompt = promptFor(this.#transcript, settings);
    return {
      ...accountsOf(receipt.events, text, { before, after }, isCall),
      tokensBefore: before,
      tokensAfter: after,
      ...(prompt && { prompt: { tokens: prompt.tokens, maxSummaryTokens: prompt.maxSummaryTokens } }),
    };
  }

  listing(settings: Settings, view: View): Listing {
    const { script, lines, packet, masks } = this.#subject(settings);
    return listRows(script, lines, packet, view, masks);
  }

  inspect(settings: Settings, target: Target): Inspection | undefined {
    return inspect(this.#subject(settings), target);
  }

  /** How many of the recurring names the packet for these settings holds. */
  namesKept(settings: Settings): { kept: number; of: number } {
    const names = this.#names(settings.cut);
    const { text } = this.#writeForCurve(settings);
    return { kept: names.filter((name) => holdsName(text, name)).length, of: names.length };
  }

  compareSummary(settings: Settings, message: number): SummaryComparison {
    const { messages } = this.#transcript;
    const summary = summaryIn(messages[message] as Message);
    const text = onScreen(summary, settings);
    const names = compareNames(text, this.#run(settings).text, messages.slice(0, settings.cut));
    return { text, tokens: countTokens(summary), ...names };
  }

  race({ options, cut }: Settings): Race {
    return race(historyAt(this.#transcript, cut), libraryOptions(options));
  }

  export(settings: Settings, name: ExportName): string {
    return exportText(this.#exact, settings, () => this.#run(settings), name);
  }
}
