import { DEFAULT_WINDOW_STEPS } from "../../fog/sightings.ts";
import type { Step } from "../../fog/steps.ts";
import { MASK } from "../../ledger/secrets.ts";
import { type Action, isUsers } from "../../ledger/tools/action.ts";
import { partText } from "../../transcript/pointer.ts";
import type { Message } from "../../transcript/transcript.ts";
import type { Case, RequiredFact } from "../case.ts";
import { namesIn } from "./names.ts";
import { secretNames } from "./secret-names.ts";

/** With fewer, one name would swing a case's score too far. */
const FEWEST_NAMES = 3;

/** What a call points at. The text of an edit, a heredoc or a commit message is composed, not looked up. */
function targetOf({ role, target, reads, writes }: Action): string {
  const paths = [...reads, ...writes].map(({ path }) => path);
  const typed = role === "run" || role === "search" ? target.split(/<<|\s(?:-a?m|--body|--message)\s/, 1) : [];
  return typed.concat(paths).join("\n");
}

/** A log's own future says what was needed at a cut, with no labels. */
export class Needs {
  readonly #messages: readonly Message[];
  /** By message, where a window that opens there ends. */
  readonly #windowEnds: number[];
  /** By message: the names that it shows the agent, and those that its calls use. */
  readonly #shown: Set<string>[] = [];
  readonly #used = new Map<number, string[]>();
  readonly #firstSeen = new Map<string, number>();
  readonly #secret: ReadonlySet<string>;

  constructor(messages: readonly Message[], steps: readonly Step[], actions: readonly Action[]) {
    this.#messages = messages;
    this.#secret = secretNames(messages);
    let next = 0;
    this.#windowEnds = messages.map((_, index) => {
      if ((steps[next]?.message ?? index) < index) next++;
      return steps[next + DEFAULT_WINDOW_STEPS]?.message ?? messages.length;
    });
    for (const [index, { role, parts }] of messages.entries()) {
      const names = namesIn(parts.map(partText).join("\n"));
      const results = parts.filter(({ type }) => type === "result");
      this.#shown.push(role === "assistant" ? namesIn(results.map(partText).join("\n")) : names);
      // A name in the system prompt is never lost, and so never needed from the rest.
      const seenAt = role === "system" && index === 0 ? Number.POSITIVE_INFINITY : index;
      for (const name of names) if (!this.#firstSeen.has(name)) this.#firstSeen.set(name, seenAt);
    }
    for (const action of actions.filter((each) => !isUsers(each))) {
      const { messageIndex } = action.call.origin;
      this.#used.set(messageIndex, (this.#used.get(messageIndex) ?? []).concat([...namesIn(targetOf(action))]));
    }
  }

  /** The names from before `cut` that calls from `from` on use before anything shows them again. */
  at(cut: number, from: number = cut): Pick<Case, "facts" | "countNoise"> | undefined {
    const end = this.#windowEnds[from] ?? from;
    const shown = new Set<string>();
    const needed = new Set<string>();
    for (let index = from; index < end && !this.#messages[index]?.compaction; index++) {
      for (const name of this.#used.get(index) ?? [])
        if (!shown.has(name) && (this.#firstSeen.get(name) ?? cut) < cut) needed.add(name);
      for (const name of this.#shown[index] ?? []) shown.add(name);
    }
    if (needed.size < FEWEST_NAMES) return undefined;
    // A file's folder and name may stand apart, as in a list that is grouped by folder.
    const facts = [...needed].map((name): RequiredFact => {
      const fact = this.#secret.has(name) ? MASK : name;
      return { kind: "name", fact, evidence: [name.split("/")], mustPreserve: false };
    });
    return { facts, countNoise: (text) => [...namesIn(text)].filter((name) => !needed.has(name)).length };
  }
}
