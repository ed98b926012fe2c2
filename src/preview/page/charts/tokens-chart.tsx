import type { VNode } from "preact";
import { CATEGORIES, type Spending } from "../../categories.ts";
import { figure } from "../format.ts";
import { details } from "../state/answers.ts";
import { Legend } from "./plot.tsx";

/** A narrower segment has no room for its share. */
const SMALLEST_LABELLED_SHARE = 0.09;

function Bar({
  label,
  total,
  spending,
  remark,
}: {
  label: string;
  total: number;
  spending: Spending;
  remark: string;
}): VNode {
  const shares = CATEGORIES.filter((category) => spending[category] > 0).map((category) => {
    const share = spending[category] / total;
    return { category, share, description: `${category}: about ${figure(spending[category])} tokens` };
  });
  return (
    <div class="bar">
      <p>
        {label} <strong>{figure(total)}</strong> <span class="muted">{remark}</span>
      </p>
      <div role="img" aria-label={shares.map(({ description }) => description).join(", ")}>
        {shares.map(({ category, share, description }) => (
          <span key={category} class={category} style={{ flexGrow: share }} title={description}>
            {share >= SMALLEST_LABELLED_SHARE && `${Math.round(share * 100)}%`}
          </span>
        ))}
      </div>
    </div>
  );
}

export function TokensChart(): VNode {
  const known = details.value?.value;
  const percent = known?.tokensBefore ? (100 * known.tokensAfter) / known.tokensBefore : undefined;
  return (
    <figure id="tokens-chart">
      <figcaption>Where the tokens go</figcaption>
      <div class="bars">
        {known && (
          <>
            <Bar label="Before" total={known.tokensBefore} spending={known.before} remark="tokens up to the cut" />
            <Bar
              label="After"
              total={known.tokensAfter}
              spending={known.after}
              remark={percent === undefined ? "tokens" : `tokens, ${percent.toFixed(percent < 10 ? 1 : 0)}% of that`}
            />
          </>
        )}
      </div>
      <Legend entries={CATEGORIES.map((category) => [category, category])} />
    </figure>
  );
}
