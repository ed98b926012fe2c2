import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { ContextLedgerError } from "../../errors.ts";
import { asRecord, type JsonRecord } from "../../transcript/json.ts";

function read(text: string): JsonRecord {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    // The parser's own message quotes the file, which may hold keys.
    const place = error instanceof TomlError ? `Line ${error.line}` : "This";
    throw new ContextLedgerError("malformed-input", `${place} is not valid TOML`);
  }
}

/** Leaves the comments and blank lines after the table's last key, which belong to what follows. */
function withoutTable(text: string, table: string): string {
  const kept: string[] = [];
  let inside = false;
  for (const line of text.split(/(?<=\n)/)) {
    const header = /^\[([^\]]+)\]/.exec(line.trim())?.[1]?.replace(/["' ]/g, "");
    if (header !== undefined || line.trimStart().startsWith("[[")) inside = `${header}.`.startsWith(`${table}.`);
    if (inside && header !== undefined && kept.at(-1)?.trim() === "") kept.pop();
    if (!inside || /^(?:#|$)/.test(line.trim())) kept.push(line);
  }
  return kept.join("");
}

/**
 * Sets some keys of the table `[section.name]`, or removes it. No TOML library keeps comments, so this edits lines, and
 * then parses the result to prove that nothing else changed.
 */
export function editToml(text: string, section: string, name: string, keys: JsonRecord | undefined): string {
  function split(source: string): { table: unknown; rest: object } {
    const { [section]: tables, ...outside } = structuredClone(read(source));
    const { [name]: table, ...others } = asRecord(tables);
    return { table, rest: [outside, others] };
  }
  const before = split(text);
  const table = keys && { ...asRecord(before.table), ...keys };
  if (isDeepStrictEqual(before.table, table)) return text;

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  let edited = withoutTable(text, `${section}.${name}`);
  if (table) {
    const gap = edited === "" ? "" : newline.repeat(edited.endsWith("\n") ? 1 : 2);
    edited += gap + `${stringify({ [section]: { [name]: table } }).trim()}\n`.replaceAll("\n", newline);
  }
  try {
    if (isDeepStrictEqual(split(edited), { table, rest: before.rest })) return edited;
  } catch {
    // An inline table can't be added to.
  }
  throw new ContextLedgerError(
    "malformed-input",
    `${section}.${name} can't be edited safely in the form this file uses`,
  );
}
