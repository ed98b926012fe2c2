import { batch } from "@preact/signals";
import type { VNode } from "preact";
import { figure } from "../format.ts";
import { listing } from "../state/answers.ts";
import { changeSettings, type Question, shownSummary } from "../state/inputs.ts";
import { ConversationList } from "./conversation-list.tsx";
import { Findings, SearchBox } from "./search.tsx";
import { Summary } from "./summary.tsx";

function Lines(): VNode {
  if (!listing.value) return <p class="note muted">Marking the lines…</p>;
  const { question, value } = listing.value;
  // A new search or filter starts from the top.
  const key = `${question.view.only} ${question.view.query}`;
  return (
    <>
      <Findings {...value} />
      <ConversationList key={key} rows={value.rows} query={question.view.query} />
    </>
  );
}

/** A summary is compared with the packet for the same history, so showing one moves the cut to it. */
function show(summary?: { message: number; cut: number }): void {
  batch(() => {
    shownSummary.value = summary?.message;
    if (summary) changeSettings({ cut: summary.cut });
  });
}

export function SourcePane({ conversation }: Question): VNode {
  const { summaries } = conversation.outline;
  const shown = shownSummary.value;
  return (
    <section class="pane" aria-label="Source">
      <div class="pane-bar">
        {summaries.length === 0 ? (
          <h2>Conversation</h2>
        ) : (
          <div class="tabs">
            <button type="button" aria-pressed={shown === undefined} onClick={() => show()}>
              Conversation
            </button>
            {summaries.map((summary, at) => (
              <button
                key={summary.message}
                type="button"
                aria-pressed={shown === summary.message}
                aria-label={`Harness summary ${at + 1}`}
                title={`The summary that the harness wrote after message ${figure(summary.cut)}`}
                onClick={() => show(summary)}
              >
                {at === 0 && "Harness summary "}
                {summaries.length > 1 && at + 1}
              </button>
            ))}
          </div>
        )}
        {shown === undefined && <SearchBox />}
      </div>
      {shown === undefined ? <Lines /> : <Summary message={shown} />}
    </section>
  );
}
