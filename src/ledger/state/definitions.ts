import type { Span } from "../../span.ts";
import type { Write } from "../tools/action.ts";
import type { Declaration } from "./declarations.ts";
import type { FileRecord } from "./files.ts";

const LONGEST_DEFINITION = 900;
const LONGEST_COMMENT = 1500;
const COMMENT_ABOVE = /^[ \t]*(?:\/\/|\/\*|\*|#(?!include))/;
const OPENS_TYPE = /^[^(]*\b(?:type|struct|interface|enum|trait)\b[^(]*\{$/;
/** Up to the line on which the brackets of the parameters close. */
const SIGNATURE = /^[^\n]*\(\n[^()]*\).*|^.*/;

/** The comment above a declaration. Empty where it has none. */
export function commentOf({ write: { added }, start }: Declaration): Span {
  const lines = added.slice(Math.max(0, start - LONGEST_COMMENT), start).split("\n");
  const comment = lines.slice(
    lines.findLastIndex((line, at) => at < lines.length - 1 && !COMMENT_ABOVE.test(line)) + 1,
  );
  return { start: start - comment.join("\n").length, end: start };
}

/** A declaration's code: all of a short type that no later edit went into, or else its signature. */
export function definitionOf({ write, start }: Declaration, { writes }: FileRecord): Span & { isWhole: boolean } {
  const code = write.added.slice(start, start + LONGEST_DEFINITION);
  const signature = (SIGNATURE.exec(code) as RegExpExecArray)[0];
  const closer = `\n${/^[ \t]*/.exec(code)?.[0]}}`;
  const close = OPENS_TYPE.test(signature) ? code.indexOf(closer, signature.length) : -1;
  const body = code.slice(0, close + closer.length);
  const touches = ({ removed }: Write): boolean =>
    removed === "" || removed.split("\n", 20).some((line) => line.trim().length > 3 && body.includes(line.trim()));
  const isWhole = close >= 0 && !writes.slice(writes.lastIndexOf(write) + 1).some(touches);
  return { start, end: start + (isWhole ? body : signature).length, isWhole };
}
