import { discoveredFiles } from "../../harnesses/gemini-cli.ts";
import { isOpenCode1Read, nestedInstructions } from "../../harnesses/opencode-markers.ts";
import { type Span, trimmed } from "../../span.ts";
import { asArray, asText } from "../../transcript/json.ts";
import { contains, folderOf, isAbsolute, resolvePath } from "../shell/paths.ts";
import type { Action, Output } from "../tools/action.ts";

function insideTags(text: string, { start, end }: Span): Span {
  return trimmed(text, text.indexOf(">", start) + 1, text.lastIndexOf("<", end - 1));
}

/**
 * A file that is read can spell the same marks, so one counts only in a folder of the workspace that the call reached.
 * Gemini CLI may give its path in lower case.
 */
function governs(file: string, { input, reads, writes, directory, sessionDirectory }: Action): boolean {
  const spell = (path: string): string => resolvePath(sessionDirectory, path).toLowerCase();
  if (!sessionDirectory || !isAbsolute(file) || !/\.md$/i.test(file)) return false;
  const [root, folder] = [spell("."), folderOf(spell(file))];
  const named = [...reads, ...writes]
    .map(({ path }) => path)
    .concat(directory ?? [], asArray(input.include).map(asText));
  return folder !== root && contains(root, folder) && named.some((path) => contains(folder, spell(path)));
}

/** The instruction files that a harness puts after a result from their folder. */
export function nestedFilesIn(action: Action, { origin: { text } }: Output): readonly Span[] {
  const nested = isOpenCode1Read(action.tool, action.input) ? nestedInstructions(text) : undefined;
  if (nested) return [insideTags(text, nested)];
  return discoveredFiles(action.tool, text).filter(({ path }) => governs(path, action));
}
