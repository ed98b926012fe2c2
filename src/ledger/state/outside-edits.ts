import { changedFileIn } from "../../harnesses/claude-code.ts";
import type { Origin } from "../origin.ts";
import { holdsProse, isScratch } from "./file-kinds.ts";

function mattersToChecks(path: string | undefined): boolean {
  return path !== undefined && !holdsProse(path) && !isScratch(path);
}

/** The step in which the harness last found a file changed by none of its tools, or 0. */
export function lastOutsideEdit(origins: readonly Origin[]): number {
  const tells = ({ message, part, text }: Origin): boolean =>
    message.changedFiles?.some(mattersToChecks) ||
    (part.type === "text" && message.role !== "assistant" && mattersToChecks(changedFileIn(text)));
  return origins.findLast(tells)?.step ?? 0;
}
