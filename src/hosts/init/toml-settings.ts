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

const STRING_OR_COMMENT = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\])*"|'[^']*'|#[^\r\n]*/g;

/** A header, a key with its value, a comment or a blank line, with its line end. */
interface Statement {
  readonly text: string;
  /** The dotted name of the table that it opens or lies in, and then of its key. */
  readonly path: string;
  readonly isHeader: boolean;
}

function statementsOf(source: string): Statement[] {
  const blanked = source.replace(STRING_OR_COMMENT, (found) => "_".repeat(found.length));
  const statements: Statement[] = [];
  let [start, depth, table] = [0, 0, ""];
  for (const { 0: mark, index } of blanked.matchAll(/[[\]{}\n]|$/g)) {
    if (mark !== "\n" && mark !== "") depth += "[{".includes(mark) ? 1 : -1;
    else if (depth === 0 && index + mark.length > start) {
      const text = source.slice(start, index + mark.length);
      const [, header, key] = /^\s*(?:\[+([^\]]+)\]|([^#=]+)=)/.exec(text) ?? [];
      const name = (header ?? key)?.replace(/["'\s]/g, "");
      if (header) table = `${name}.`;
      statements.push({ text, path: header ? table : name ? `${table}${name}.` : "", isHeader: !!header });
      start = index + mark.length;
    }
  }
  return statements;
}

/** Its comment lines stay, as they may belong to what follows. */
function withoutTable(statements: readonly Statement[], table: string): string {
  const kept: string[] = [];
  for (const { text, path, isHeader } of statements) {
    if (!path.startsWith(table)) kept.push(text);
    else if (isHeader && kept.at(-1)?.trim() === "") kept.pop();
  }
  return kept.join("");
}

function withValue({ text }: Statement, value: unknown): string {
  const comments = text.match(STRING_OR_COMMENT)?.filter((found) => found.startsWith("#")) ?? [];
  const assignment = text.slice(0, text.indexOf("=")) + stringify({ _: value }).trim().slice("_ ".length);
  return [assignment, ...comments].join(" ") + (/\r?\n$/.exec(text)?.[0] ?? "");
}

/**
 * Adds the table `[section.name]`, changes some of its values, or removes it. No TOML library keeps comments, so this
 * edits the text, and then parses the result to prove that nothing else changed.
 */
export function editToml(
  text: string,
  section: string,
  name: string,
  revise: (table: unknown) => JsonRecord | undefined,
): string {
  function split(source: string): { table: unknown; rest: object } {
    const { [section]: tables, ...outside } = structuredClone(read(source));
    const { [name]: table, ...others } = asRecord(tables);
    return { table, rest: [outside, others] };
  }
  const before = split(text);
  const keys = revise(before.table);
  const table = keys && { ...asRecord(before.table), ...keys };
  if (isDeepStrictEqual(before.table, table)) return text;

  const prefix = `${section}.${name}.`;
  function revised(statement: Statement): string {
    const key = statement.path.startsWith(prefix) ? statement.path.slice(prefix.length, -1) : "";
    const isNew = keys && key in keys && !isDeepStrictEqual(keys[key], asRecord(before.table)[key]);
    return isNew ? withValue(statement, keys[key]) : statement.text;
  }
  function appended(): string {
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    const addition = `${gap}${stringify({ [section]: { [name]: table } }).trim()}\n`;
    return text + (text.includes("\r\n") ? addition.replaceAll("\n", "\r\n") : addition);
  }
  const statements = statementsOf(text);
  const edited = !table
    ? withoutTable(statements, prefix)
    : before.table
      ? statements.map(revised).join("")
      : appended();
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
