import type { Engine } from "../../bindings/engine.ts";
import type { Span } from "../../span.ts";
import { asRecord, isRecord, type JsonRecord } from "../../transcript/json.ts";
import { checkMessageCount } from "../../transcript/limits.ts";
import type { Entries } from "../../transcript/requests/format.ts";
import type { Lookup } from "../lookup.ts";
import type { ParsedFields } from "./members.ts";
import { type Item, isSameJson, type JsonReader, parseSource, type Source } from "./reader.ts";

/** A longer run saves few comparisons, and its last entries are copied again by more requests. */
const RUN_LENGTH = 16;

/** Neighbouring entries with the commas between them, so that one comparison settles them all. */
export interface Run extends Pick<Source, "bytes" | "values"> {
  /** Their spans are within `bytes`. */
  readonly entries: readonly (Span & Omit<Source, "bytes">)[];
}

export function valuesIn(runs: readonly Run[]): number {
  return runs.reduce((sum, { values }) => sum + values, 0);
}

/** Entries as bytes. This is what the cache keeps of a body. */
export class StoredBody implements Entries {
  readonly runs: Run[] = [];
  length = 0;
  fields?: ParsedFields;
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  runAt(index: number): Run | undefined {
    return this.runs[Math.floor(index / RUN_LENGTH)];
  }

  source(index: number): Source | undefined {
    const run = this.runAt(index);
    const entry = run?.entries[index % RUN_LENGTH];
    if (!run || !entry) return undefined;
    return {
      bytes: run.bytes.subarray(entry.start, entry.end),
      values: entry.values,
      hasLongNumber: entry.hasLongNumber,
    };
  }

  at(index: number): JsonRecord | undefined {
    const source = this.source(index);
    return source && (parseSource(source, this.#engine) as JsonRecord);
  }
}

/** A request's entries: where each lies in the body, and its value once somebody asks for it. */
export class EntryList implements Entries {
  readonly stored: StoredBody;
  firstNonObject: number | undefined;
  readonly #reader: JsonReader;
  readonly #lookup: Lookup<StoredBody> | undefined;
  readonly #runStarts: number[] = [];
  readonly #parsed: (JsonRecord | undefined)[] = [];
  /** The entries of the run that is being read. */
  #open: Run["entries"][number][] = [];

  constructor(reader: JsonReader, lookup: Lookup<StoredBody> | undefined) {
    this.stored = new StoredBody(reader.engine);
    this.#reader = reader;
    this.#lookup = lookup;
  }

  get length(): number {
    return this.stored.length + this.#open.length;
  }

  /** Reads the array that opens here. Only an entry that the cache doesn't know is scanned and parsed. */
  read(): void {
    this.#reader.items(() => this.#readNext());
    if (this.#open.length > 0) this.#closeRun();
  }

  at(index: number): JsonRecord | undefined {
    this.#parsed[index] ??= this.stored.at(index);
    return this.#parsed[index];
  }

  spanAt(index: number): Span | undefined {
    const entry = this.stored.runAt(index)?.entries[index % RUN_LENGTH];
    const offset = this.#runStarts[Math.floor(index / RUN_LENGTH)] ?? 0;
    return entry && { start: offset + entry.start, end: offset + entry.end };
  }

  *[Symbol.iterator](): Generator<JsonRecord | undefined> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }

  #readNext(): void {
    const lookup = this.#lookup?.hasParted ? undefined : this.#lookup;
    if (this.#open.length === 0) this.#runStarts.push(this.#reader.at);
    if (!lookup) this.#addNew(this.#reader.itemOfMany());
    else if (this.#open.length > 0 || !this.#skipKnownRun(lookup)) this.#readEntry(lookup);
    if (this.#open.length === RUN_LENGTH) this.#closeRun();
    checkMessageCount(this.length);
  }

  #skipKnownRun(lookup: Lookup<StoredBody>): boolean {
    const run = lookup.find((body, index) => this.#reader.isNext(body.runAt(index)), RUN_LENGTH)?.runAt(this.length);
    if (!run) return false;
    this.#reader.skip(run);
    this.#addRun(run);
    return true;
  }

  #readEntry(lookup: Lookup<StoredBody>): void {
    const index = this.length;
    const known = lookup.find((body) => this.#reader.isNext(body.source(index)))?.source(index);
    if (known) this.#add(this.#reader.skip(known), known);
    else {
      const item = this.#reader.item();
      this.#addNew(item);
      lookup.add(asRecord(item.value));
    }
  }

  #addNew(item: Item): void {
    this.#parsed[this.length] = item.value as JsonRecord;
    if (!isRecord(item.value)) this.firstNonObject ??= this.length;
    this.#add(item, item);
  }

  #add({ start, end }: Span, { values, hasLongNumber }: Omit<Source, "bytes">): void {
    const offset = this.#runStarts.at(-1) ?? 0;
    this.#open.push({ start: start - offset, end: end - offset, values, hasLongNumber });
  }

  #closeRun(): void {
    const entries = this.#open;
    const start = this.#runStarts.at(-1) ?? 0;
    const view = this.#reader.bytes.subarray(start, start + (entries.at(-1)?.end ?? 0));
    const earlier = this.#lookup?.closest?.copy.runAt(this.stored.length);
    // `skip` counts one for the run itself.
    const values = entries.reduce((sum, entry) => sum + 1 + entry.values, -1);
    this.#open = [];
    if (earlier && isSameJson(earlier.bytes, view)) this.#addRun(earlier);
    else this.#addRun({ bytes: this.#lookup ? view.slice() : view, values, entries });
  }

  #addRun(run: Run): void {
    this.stored.runs.push(run);
    this.stored.length += run.entries.length;
  }
}
