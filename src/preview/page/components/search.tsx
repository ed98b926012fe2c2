import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Listing } from "../../worker/rows.ts";
import type { Verdict } from "../../worker/search.ts";
import { figure, MARKS } from "../format.ts";
import { changeView, view } from "../state/inputs.ts";

const VERDICTS: Readonly<Record<Verdict, readonly [mark: string, answer: string]>> = {
  "in-packet": ["kept", "Yes, it is in the packet."],
  "passed-on": ["kept", "Yes, in the messages that are passed on word for word."],
  "file-name": ["shortened", "Not in these words, but the packet names a file like it."],
  lost: ["dropped", "No. Select a line to see why, or to pin it."],
  later: ["later", "It only comes up after the cut."],
  absent: ["later", "It isn't in this conversation."],
};

export function SearchBox(): VNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== "/" || event.target === input.current) return;
      event.preventDefault();
      input.current?.focus();
    }
    document.addEventListener("keydown", focusOnSlash);
    return () => document.removeEventListener("keydown", focusOnSlash);
  }, []);
  return (
    <input
      ref={input}
      type="search"
      aria-label="Search"
      aria-keyshortcuts="/"
      placeholder="Did this survive?"
      spellcheck={false}
      value={view.value.query}
      onInput={({ currentTarget }) => changeView({ query: currentTarget.value })}
    />
  );
}

/** The key to the marks, which also filters by them, and the answer to a search. */
export function Findings({ counts, verdict }: Listing): VNode {
  const { only } = view.value;
  const [mark, answer] = verdict ? VERDICTS[verdict] : [];
  return (
    <>
      <div class="filters">
        {MARKS.filter((each) => each !== "later" || counts.later > 0 || only === each).map((each) => (
          <button
            key={each}
            type="button"
            class="marked"
            data-mark={each}
            aria-pressed={only === each}
            onClick={() => changeView({ only: only === each ? undefined : each })}
          >
            {each} <span class="muted">{figure(counts[each])}</span>
          </button>
        ))}
      </div>
      <div id="verdict" role="status">
        {answer && (
          <p class="note marked" data-mark={mark}>
            {answer}
          </p>
        )}
      </div>
    </>
  );
}
