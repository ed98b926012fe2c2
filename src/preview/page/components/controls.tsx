import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Size } from "../../../options.ts";
import { MODES, type Mode } from "../../settings.ts";
import { figure } from "../format.ts";
import { result } from "../state/answers.ts";
import { changeOptions, changeSettings, type Question } from "../state/inputs.ts";

const BUDGET_STEP = 100;
const LARGEST_PACKET_BUDGET = 16_000;

const MODE_LABELS: Readonly<Record<Mode, string>> = {
  packet: "packet alone",
  compact: "compact the request",
  augment: "augment a summary",
  replace: "replace the history",
};

const SIZE = /^(?:([1-9]\d{0,8})|(?:100|[1-9]\d?(?:\.\d+)?)%)$/;

function setBudget({ currentTarget }: { currentTarget: HTMLInputElement }): void {
  const [size, tokens] = SIZE.exec(currentTarget.value.replace(/[\s,]/g, "")) ?? [];
  if (size) changeOptions({ budget: tokens ? Number(tokens) : (size as Size) });
}

/** It is written to only when the budget changes, so that a redraw never undoes a half-typed number. */
function ExactBudget({ budget }: { budget: Size | undefined }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = String(budget ?? "");
  }, [budget]);
  const label = "Exact number of tokens, or a percentage of the window";
  return <input ref={input} type="text" aria-label={label} title={label} onInput={setBudget} />;
}

function Budget({ conversation: { outline }, settings }: Question): VNode {
  const { budget: given } = settings.options;
  const budget = typeof given === "number" ? given : result.value?.value.budget;
  const boundsRequest = outline.isRequest && settings.mode !== "packet";
  const largest = Math.max(LARGEST_PACKET_BUDGET, boundsRequest ? (outline.totals.at(-1) ?? 0) * 1.25 : 0);
  return (
    <div class="control wide">
      <label for="budget">Budget</label>
      <span class="reading">
        <ExactBudget budget={given ?? budget} />
        {typeof given === "string" && `= ${figure(budget ?? 0)} `}
        {boundsRequest ? "tokens for the request" : "tokens"}
      </span>
      <input
        id="budget"
        type="range"
        min={BUDGET_STEP}
        max={largest}
        step={BUDGET_STEP}
        value={budget}
        onInput={setBudget}
      />
    </div>
  );
}

function Cut({ conversation: { outline }, settings: { cut } }: Question): VNode {
  const { cuts } = outline;
  const reading = cut === cuts.at(-1) ? "at the end" : `after ${figure(cut)} of ${figure(cuts.at(-1) ?? 0)} messages`;
  return (
    <div class="control wide">
      <label for="cut">Cut</label>
      <span class="reading">{reading}</span>
      <input
        id="cut"
        type="range"
        min={0}
        max={cuts.length - 1}
        value={cuts.indexOf(cut)}
        aria-valuetext={reading}
        onInput={({ currentTarget }) => changeSettings({ cut: cuts[currentTarget.valueAsNumber] ?? cut })}
      />
    </div>
  );
}

export function Controls(asked: Question): VNode {
  const { conversation, settings } = asked;
  return (
    <section class="controls" aria-label="Settings">
      <Budget {...asked} />
      <Cut {...asked} />
      <div class="control">
        <label for="policy">Policy</label>
        <select
          id="policy"
          value={settings.options.policy}
          onChange={({ currentTarget }) => changeOptions({ policy: currentTarget.value })}
        >
          {conversation.defaults.policies.map((policy) => (
            <option key={policy}>{policy}</option>
          ))}
        </select>
      </div>
      <div class="control">
        <label for="mode">Mode</label>
        <select
          id="mode"
          value={settings.mode}
          onChange={({ currentTarget }) => changeSettings({ mode: currentTarget.value as Mode })}
        >
          {MODES.map((mode) => (
            <option key={mode} value={mode} disabled={mode === "compact" && !conversation.outline.isRequest}>
              {MODE_LABELS[mode]}
            </option>
          ))}
        </select>
      </div>
    </section>
  );
}
