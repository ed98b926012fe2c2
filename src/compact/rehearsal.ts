import type { Options } from "../options.ts";
import { collectShapes } from "../shapes.ts";
import { openBytes } from "./bytes/open-bytes.ts";
import { createCache } from "./cache.ts";
import type { CompactReceipt } from "./receipt.ts";

/** A process that cuts only once has no use for it. */
const REHEARSED_AFTER_CUT = 2;

let cuts = 0;

/** Long enough to be cut, and with a command for each reader to look at. */
function script(): object {
  const messages = [
    { role: "user", content: "Commit it." },
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "Bash", input: { command: "git commit" } }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "Committed." }] },
    { role: "assistant", content: "Done. ".repeat(500) },
    { role: "user", content: "Go on." },
  ];
  return { messages };
}

/** Once in a process, cuts a conversation of our own, whose objects keep the code of later cuts optimised. */
export function rehearseAfter({ movedCut }: CompactReceipt, { engine, tokenizer }: Options): void {
  if (!movedCut || ++cuts !== REHEARSED_AFTER_CUT) return;
  const body = new TextEncoder().encode(JSON.stringify(script()));
  // The caller's tokenizer is for the caller's text, and ours is not to be loaded beside it.
  const options = { engine, tokenizer: tokenizer && ((text: string) => text.length / 2), budget: 600, trigger: 800 };
  collectShapes(() => openBytes(body, { engine, cache: createCache() }).compact(options));
}
