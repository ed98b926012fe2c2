import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Race } from "../../worker/race.ts";
import type { Question } from "../state/inputs.ts";
import { complain } from "../state/notice.ts";

const ENGINE_LABELS = [
  ["wasm", "WASM"],
  ["js", "JS"],
] as const;

function Outcome({ milliseconds, isEqual, wasmRan }: Race): VNode {
  if (!wasmRan) return <p>This browser can't run the WASM kernel, so the JS engine does all the work.</p>;
  const slowest = Math.max(milliseconds.wasm, milliseconds.js);
  return (
    <>
      {ENGINE_LABELS.map(([engine, label]) => (
        <p key={engine} class="lane">
          <span>{label}</span>
          <span class={`lane-bar ${engine}`} style={{ width: `${(100 * milliseconds[engine]) / slowest}%` }} />
          <span>{milliseconds[engine].toFixed(1)} ms</span>
        </p>
      ))}
      <p class="marked" data-mark={isEqual ? "kept" : "dropped"}>
        {isEqual ? "Equal output: same packet, same receipt." : "The outputs differ. Please report this."}
      </p>
      <small>The median time for a whole packet. Only scanning and counting differ between the engines.</small>
    </>
  );
}

export function RaceButton({ conversation, settings }: Question): VNode {
  const outcome = useSignal<Race>();
  async function start({ newState }: { newState: string }): Promise<void> {
    if (newState !== "open") return;
    outcome.value = undefined;
    outcome.value = await conversation.thorough.race(settings);
  }
  return (
    <>
      <button type="button" popovertarget="race">
        Race engines
      </button>
      <div id="race" popover="auto" role="status" onBeforeToggle={(event) => start(event).catch(complain)}>
        {outcome.value ? <Outcome {...outcome.value} /> : <p class="muted">Racing WASM against JS…</p>}
      </div>
    </>
  );
}
