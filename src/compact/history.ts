import { MOST_PARALLEL_CALLS } from "../harnesses/standing.ts";
import type { JsonRecord } from "../transcript/json.ts";
import { asRecord } from "../transcript/json.ts";
import { checkLines } from "../transcript/limits.ts";
import { partText } from "../transcript/pointer.ts";
import type { RequestMessage, RequestTranscript } from "../transcript/requests/entry.ts";
import type { Entries, Fields, RequestFormat } from "../transcript/requests/format.ts";
import type { CachedConversation } from "./cache.ts";
import { type Outline, outlineOf, type Survey } from "./outline.ts";

const NOTHING_SEEN: Survey = { hasReference: false, refersBack: false, firstCitable: Number.POSITIVE_INFINITY };

/** What keeps the work on a request within a known amount of memory. */
export interface Bounds {
  readonly statements: number;
  /** In one text, such as a result or a call's arguments. */
  readonly lines: number;
}

interface Provenance {
  readonly bounds?: Bounds;
  readonly cached?: CachedConversation;
  /** Whether the fields were parsed here, so that no caller can change them. */
  readonly ownsFields?: boolean;
  /** Messages that were read already, and have no entries. */
  readonly log?: RequestTranscript;
}

/**
 * A request's messages, each read only when it is needed. Planning needs just their outlines, which a cache may have.
 * Indexes in this folder count the transcript's messages unless they say otherwise.
 */
export class History {
  readonly format: RequestFormat;
  /** The body or the bare array. Its own entries are not looked at. */
  readonly request: unknown;
  readonly fields: Fields;
  readonly cached: CachedConversation | undefined;
  readonly ownsFields: boolean;
  readonly bounds: Bounds | undefined;
  readonly length: number;
  /** Message `i` is entry `i - firstEntry`. A system prompt outside the entries makes this 1. */
  readonly firstEntry: number;
  /** How many system messages open the request. They are never cut. */
  readonly leading: number;
  readonly #entries: Entries;
  readonly #messages: RequestMessage[];
  /** By entry. */
  readonly #outlines: (Outline | undefined)[];
  #systemOutline: Outline | undefined;
  #survey: Survey | undefined;
  #transcript: RequestTranscript | undefined;

  constructor(
    format: RequestFormat,
    request: unknown,
    entries: Entries,
    { bounds, cached, ownsFields = false, log }: Provenance = {},
  ) {
    const system = format.readSystem(asRecord(request));
    this.format = format;
    this.request = request;
    this.fields = format.readFields(asRecord(request));
    this.cached = cached;
    this.ownsFields = ownsFields;
    this.bounds = bounds;
    this.firstEntry = system.length > 0 ? 1 : 0;
    this.length = log?.messages.length ?? this.firstEntry + entries.length;
    this.#entries = entries;
    this.#transcript = log;
    this.#messages = log?.messages.slice() ?? new Array(this.length);
    this.#outlines = cached?.outlines ?? new Array(this.length);
    if (system.length > 0) this.#messages[0] = { role: "system", parts: system, position: {} };
    let leading = 0;
    while (leading < this.length && this.outline(leading).role === "system") leading++;
    this.leading = leading;
  }

  get transcript(): RequestTranscript {
    this.#transcript ??= { format: this.format.name, messages: this.#slice(0, this.length), warnings: [] };
    return this.#transcript;
  }

  get promptDirectory(): string | undefined {
    let directory: string | undefined;
    for (let index = 0; index < this.leading; index++) directory = this.outline(index).directory ?? directory;
    return directory;
  }

  get survey(): Survey {
    if (this.#survey) return this.#survey;
    const { cached, firstEntry, leading, length } = this;
    const key = `${this.format.name} ${firstEntry} ${leading}`;
    const known = cached?.survey?.key === key ? cached.survey : undefined;
    const value = this.#surveyOn(known?.value ?? NOTHING_SEEN, known ? firstEntry + known.covers : leading, length);
    if (cached) cached.survey = { key, covers: length - firstEntry, value };
    // The cache takes any leading messages for any others.
    this.#survey = this.#surveyOn(value, 0, leading);
    return this.#survey;
  }

  #surveyOn({ hasReference, refersBack, firstCitable }: Survey, start: number, end: number): Survey {
    for (let index = start; index < end; index++) {
      const outline = this.outline(index);
      hasReference ||= outline.isReference;
      refersBack ||= outline.refersBack;
      if (outline.citable && index >= this.leading) firstCitable = Math.min(firstCitable, index);
    }
    return { hasReference, refersBack, firstCitable };
  }

  entry(message: number): JsonRecord {
    return asRecord(message < this.firstEntry ? undefined : this.#entries.at(message - this.firstEntry));
  }

  message(index: number): RequestMessage {
    this.#messages[index] ??= this.format.readMessage(this.entry(index), index - this.firstEntry, (distance) =>
      this.entry(index - distance),
    );
    return this.#messages[index];
  }

  outline(index: number): Outline {
    if (index < this.firstEntry) {
      this.#systemOutline ??= this.#sketch(index);
      return this.#systemOutline;
    }
    const known = this.#outlines[index - this.firstEntry];
    const outline = known?.format === this.format ? known : this.#sketch(index);
    if (outline !== known) this.#outlines[index - this.firstEntry] = outline;
    return outline;
  }

  #sketch(index: number): Outline {
    const message = this.message(index);
    const span = this.#entries.spanAt?.(index - this.firstEntry);
    // No text has more lines than its entry has bytes.
    if (this.bounds && (!span || span.end - span.start > this.bounds.lines))
      for (const part of message.parts) checkLines(partText(part), this.bounds.lines);
    return outlineOf(this.format, this.entry(index), message, () => this.#stepBefore(index));
  }

  /** What a message is can depend on its step so far, but never on the system prompt, which hosts vary. */
  #stepBefore(index: number): RequestMessage[] {
    let start = index;
    for (let calling = false; start > Math.max(this.leading ?? index, index - MOST_PARALLEL_CALLS); start--) {
      const { role } = this.message(start - 1);
      if (calling && role !== "assistant") break;
      calling = role === "assistant";
    }
    return this.#slice(start, index);
  }

  #slice(start: number, end: number): RequestMessage[] {
    const messages: RequestMessage[] = [];
    for (let index = start; index < end; index++) messages.push(this.message(index));
    return messages;
  }
}
