import { createScanner, type Node, visit } from "jsonc-parser";

// Edits to JSON with comments that touch nothing but the member concerned. The parser's own `modify` reformats the
// neighbouring lines, and a removal takes the comments before a member with it.

export function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insertion = ""): string {
  return text.slice(0, start) + insertion + text.slice(end);
}

/** Where the comma after a member is, if it has one. */
function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return line.slice(0, line.length - line.trimStart().length);
}

function styleOf(text: string): { newline: string; step: string } {
  return { newline: text.includes("\r\n") ? "\r\n" : "\n", step: /\n([ \t]+)"/.exec(text)?.[1] ?? "  " };
}

function layOut(text: string, value: unknown, indent: string): string {
  const { newline, step } = styleOf(text);
  return JSON.stringify(value, null, step).replaceAll("\n", newline + indent);
}

/** The comments that lie inside a node, to be left in its place. */
function commentsIn(text: string, node: Node): string {
  let comments = "";
  const onComment = (offset: number, length: number): void => {
    if (offset < node.offset || offset >= endOf(node)) return;
    comments += text.slice(offset, offset + length) + styleOf(text).newline + indentAt(text, node.offset);
  };
  visit(text, { onComment }, { allowTrailingComma: true });
  return comments;
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return splice(
    text,
    node.offset,
    endOf(node),
    commentsIn(text, node) + layOut(text, value, indentAt(text, node.offset)),
  );
}

/** Adds a last member to an array or, given a key, to an object. */
export function appendMember(text: string, container: Node, key: string | undefined, value: unknown): string {
  const { newline, step } = styleOf(text);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, container.offset);
  const closesOnItsOwnLine = text.slice(at, close).includes("\n");
  const member =
    last && !closesOnItsOwnLine
      ? ` ${label}${JSON.stringify(value)}`
      : newline + outer + step + label + layOut(text, value, outer + step);

  if (last === undefined) return splice(text, at, close, member + newline + outer);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

export function removeMember(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const rest = ownComma === undefined ? text : splice(text, ownComma, ownComma + 1);

  const start = rest.slice(0, member.offset).trimEnd().length;
  // The line break before it may be what ends a comment.
  const keepsBreak = rest.slice(start, member.offset).includes("\n") && !/^[ \t]*\r?\n/.test(rest.slice(endOf(member)));
  const removed = splice(rest, keepsBreak ? member.offset : start, endOf(member), commentsIn(text, member));
  const lastComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return lastComma === undefined ? removed : splice(removed, lastComma, lastComma + 1);
}
