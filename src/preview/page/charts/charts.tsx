import type { VNode } from "preact";
import type { Question } from "../state/inputs.ts";
import { NamesChart } from "./names-chart.tsx";
import { SizeChart } from "./size-chart.tsx";
import { TokensChart } from "./tokens-chart.tsx";

/** In a small window the lines need the room more. */
const startsOpen = matchMedia("(min-width: 861px) and (min-height: 750px)").matches;

export function Charts(asked: Question): VNode {
  return (
    <details class="charts" open={startsOpen}>
      <summary>
        <span>Charts</span>
      </summary>
      <div>
        <TokensChart />
        <SizeChart {...asked} />
        <NamesChart {...asked} />
      </div>
    </details>
  );
}
