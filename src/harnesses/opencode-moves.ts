import { matchesOf } from "../matches.ts";
import { segmentsOf } from "./injected.ts";
import { MOVE_NOTICE } from "./opencode-markers.ts";
import { unescapeXml } from "./user-shell.ts";

const NEW_DIRECTORY = /^The environment you are running in is now:\n&lt;env&gt;\n {2}Working directory: (.{1,500})$/gm;

/** Where OpenCode 2 says that the session now is, to a model that takes no system message in mid-conversation. */
export function directoryInUpdate(text: string): string | undefined {
  if (!text.endsWith("</system-update>")) return undefined;
  const directory = segmentsOf(text)
    .filter(({ start }) => text.startsWith("<system-update>", start))
    .flatMap(({ start, end }) => matchesOf(NEW_DIRECTORY, text.slice(start, end)))
    .at(-1)?.[1];
  return directory && unescapeXml(directory);
}

export function directoryInNotice(text: string): string | undefined {
  return text.startsWith(MOVE_NOTICE) && text.endsWith(".") ? text.slice(MOVE_NOTICE.length, -1) : undefined;
}
