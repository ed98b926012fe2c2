import type { VNode } from "preact";
import { Charts } from "../charts/charts.tsx";
import { isSettled, refusal } from "../state/answers.ts";
import { question } from "../state/inputs.ts";
import { problem } from "../state/notice.ts";
import { isDragging } from "../state/open.ts";
import { Controls } from "./controls.tsx";
import { Header } from "./header.tsx";
import { Inspector } from "./inspector.tsx";
import { PacketPane } from "./packet-pane.tsx";
import { SourcePane } from "./source-pane.tsx";
import { Welcome } from "./welcome.tsx";

function Problem(): VNode | null {
  if (problem.value === undefined) return null;
  function dismiss(): void {
    problem.value = undefined;
  }
  return (
    <div class="problem">
      <p role="alert">{problem.value}</p>
      <button type="button" onClick={dismiss}>
        Dismiss
      </button>
    </div>
  );
}

export function App(): VNode {
  const asked = question.value;
  return (
    <div class="app">
      <Header />
      <Problem />
      {asked ? (
        <main data-settled={String(isSettled.value)}>
          <Controls {...asked} />
          {refusal.value !== undefined && (
            <p class="problem refusal" role="alert">
              {refusal.value}
            </p>
          )}
          <Charts {...asked} />
          <div class="panes">
            <SourcePane {...asked} />
            <PacketPane />
          </div>
          <Inspector />
        </main>
      ) : (
        <Welcome />
      )}
      {isDragging.value && <div class="drop-veil">Drop to open</div>}
    </div>
  );
}
