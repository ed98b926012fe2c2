/** Guards for reading JSON of unknown shape, cheap enough for every block of a large request. */

export type JsonRecord = Readonly<Record<string, unknown>>;

/** Gives `undefined` where the text is not JSON. */
export type JsonParser = (text: string) => unknown;

const NO_ITEMS: readonly unknown[] = Object.freeze([]);
const NO_FIELDS: JsonRecord = Object.freeze({});

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, or else an empty one, so that look-ups can be chained. */
export function asRecord(value: unknown): JsonRecord {
  return isRecord(value) ? value : NO_FIELDS;
}

/** The value if it is an array, or else an empty one. */
export function asArray(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : NO_ITEMS;
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** A string, number or boolean as text. `String` would throw on an object that has `toString` as a key. */
export function asText(value: unknown): string {
  return typeof value === "object" || value === undefined ? "" : String(value);
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** `undefined` where the text is not JSON. The parser's own error is dropped because it quotes the text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The closing quote of the string whose text begins at `start`. Where it was cut off, the end of `json` or just past. */
export function endOfJsonString(json: string, start: number): number {
  let end = start;
  while (end < json.length && json[end] !== '"') end += json[end] === "\\" ? 2 : 1;
  return end;
}

/** A call's arguments: parsed where they are a JSON object in a string, and otherwise as they came. */
export function parseArguments(value: unknown): unknown {
  if (typeof value !== "string") return value;
  const parsed = parseJson(value);
  return isRecord(parsed) ? parsed : value;
}
