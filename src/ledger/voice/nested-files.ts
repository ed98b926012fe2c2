import { discoveredFiles } from "../../harnesses/gemini-cli.ts";
import { isOpenCode1Read, nestedInstructions } from "../../harnesses/opencode-markers.ts";
import { type Span, trimmed } from "../../span.ts";
import { contains, folderOf, isAbsolute, resolvePath } from "../shell/paths.ts";
import type { Action, Output } from "../tools/action.ts";

function insideTags(text: string, { start, end }: Span): Span {
  return trimmed(text, text.indexOf(">", start) + 1, text.lastIndexOf("<", end - 1));
}

/** A file that is read can spell the same marks. Its author would have to know where in the workspace it will lie. */
function governs(file: string, { reads, writes, directory, sessionDirectory }: Action): boolean {
  const folder = folderOf(resolvePath(undefined, file));
  if (!sessionDirectory || !isAbsolute(folder) || !contains(sessionDirectory, folder)) return false;
  const reached = [directory ?? sessionDirectory, ...[...reads, ...writes].map(({ path }) => path)];
  return reached.some((path) => contains(folder, path));
}

/** The instruction files that a harness puts after a result from their folder. */
export function nestedFilesIn(action: Action, { origin: { text } }: Output): readonly Span[] {
  const nested = isOpenCode1Read(action.tool, action.input) ? nestedInstructions(text) : undefined;
  if (nested) return [insideTags(text, nested)];
  return discoveredFiles(action.tool, text).filter(({ path }) => governs(path, action));
}
