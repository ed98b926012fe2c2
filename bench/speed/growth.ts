import { existsSync, readFileSync } from "node:fs";
import { evict, type Library } from "./suite/caches.ts";
import { type Conversation, type Turn, unseen } from "./suite/conversation.ts";
import { bodyOf, wholeJob } from "./suite/job.ts";
import { BUDGET } from "./suite/names.ts";
import { type Clock, type Contender, race } from "./suite/race.ts";

/** At the input's own size, and at ten times that. */
export type Growth = readonly [once: number, tenfold: number];

/** The last letter of a file's stem, or of a word inside an identifier. */
const INNER_LETTER = /[a-z](?=[A-Z_]|\.[a-z])/g;
const KEPT_FIELDS = new Set(["type", "role", "name"]);

/** The same steps about other files and symbols, since a repeated line would cost less than a new one. */
function variant(messages: readonly Turn[], shift: number): Turn[] {
  const shifted = (letter: string): string => String.fromCharCode(97 + ((letter.charCodeAt(0) - 97 + shift) % 26));
  return JSON.parse(JSON.stringify(messages), (key, value) =>
    typeof value === "string" && !KEPT_FIELDS.has(key) ? value.replace(INNER_LETTER, shifted) : value,
  );
}

export function tenfold(conversation: Conversation): Conversation {
  const copies = Array.from({ length: 10 }, (_, copy) => variant(conversation.messages, 9 - copy));
  return { ...conversation, messages: copies.flat() };
}

export async function timeGrowth(library: Library, body: string, clock: Clock): Promise<Growth> {
  const cold =
    (conversation: Conversation): Contender =>
    () => {
      const request = bodyOf(unseen(conversation));
      evict(library, "wasm");
      return () => wholeJob(library, request, { budget: BUDGET });
    };
  const conversation: Conversation = JSON.parse(body);
  // The job that follows a large one pays for its garbage, so one whose time is ignored goes between.
  const contenders = { between: cold(conversation), small: cold(conversation), large: cold(tenfold(conversation)) };
  // Code that isn't compiled yet would slow the small job most, and so flatter the ratio.
  for (let round = 0; round < 10; round++) contenders.small(round)();
  const { small = Number.NaN, large = Number.NaN } = await race(contenders, { warmUp: 1, timed: 5 }, clock);
  return [small, large];
}

/** On Linux `maxRSS` starts from the parent's size, so the kernel's own figure is read instead. */
function peakBytes(): number {
  const status = "/proc/self/status";
  const peak = existsSync(status) ? /VmHWM:\s*(\d+)/.exec(readFileSync(status, "utf8"))?.[1] : undefined;
  return 1024 * Number(peak ?? process.resourceUsage().maxRSS);
}

/** How far one job raises resident memory, in a new process that has loaded its tables and holds the body. */
export function megabytesAdded(library: Library, body: string): number {
  library.buildPacket([{ role: "user", content: "Load the tables." }]);
  const bytes = new TextEncoder().encode(body);
  (gc as () => void)();
  const before = process.memoryUsage.rss();
  wholeJob(library, bytes, { budget: BUDGET });
  return (peakBytes() - before) / 1e6;
}
