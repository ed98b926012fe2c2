import { scaleLinear, scaleLog } from "d3-scale";
import { line as linePath } from "d3-shape";
import type { VNode } from "preact";
import { figure, shortFigure } from "../format.ts";
import { result } from "../state/answers.ts";
import { CURVE_BUDGETS, type CurvePoint, curvePoints } from "../state/curves.ts";
import type { Question } from "../state/inputs.ts";
import { type Area, Axes, Legend, Plot } from "./plot.tsx";

const SHARES = [0, 0.5, 1];

function describe({ policy, budget, kept, of }: CurvePoint): string {
  return `${policy} keeps ${figure(kept)} of ${figure(of)} in ${figure(budget)} tokens`;
}

function Curves({ policies, budget, area }: { policies: readonly string[]; budget?: number; area: Area }): VNode {
  const x = scaleLog([CURVE_BUDGETS[0] ?? 1, CURVE_BUDGETS.at(-1) ?? 1], [area.left, area.right]).clamp(true);
  const y = scaleLinear([0, 1], [area.bottom, area.top]);
  const [across, up] = [
    (point: CurvePoint): number => x(point.budget),
    ({ kept, of }: CurvePoint): number => y(kept / of),
  ];
  return (
    <>
      <Axes
        area={area}
        across={CURVE_BUDGETS.map((each) => ({ at: x(each), label: shortFigure(each) }))}
        up={SHARES.map((share) => ({ at: y(share), label: `${share * 100}%` }))}
      />
      {budget !== undefined && <path class="cut" d={`M${x(budget)},${area.top - 4}V${area.bottom}`} />}
      {policies.map((policy, at) => {
        const points = curvePoints.value.filter((point) => point.policy === policy && point.of > 0);
        return (
          <g key={policy} class={`curve series-${at}`}>
            <path d={linePath(across, up)(points) ?? ""} />
            {points.map((point) => (
              <circle key={point.budget} cx={across(point)} cy={up(point)} r={3}>
                <title>{describe(point)}</title>
              </circle>
            ))}
          </g>
        );
      })}
    </>
  );
}

export function NamesChart({ conversation, settings }: Question): VNode {
  const { policies } = conversation.defaults;
  const names = curvePoints.value[0]?.of;
  const boundsPacket = settings.mode === "packet" || !conversation.outline.isRequest;
  return (
    <figure id="names-chart" aria-busy={curvePoints.value.length < policies.length * CURVE_BUDGETS.length}>
      <figcaption title="Files, symbols and other names that the user or the agent wrote in more than one message">
        Names kept by budget <span class="muted">{names !== undefined && `of ${figure(names)} that recur`}</span>
      </figcaption>
      <Plot
        label={curvePoints.value.map(describe).join(". ")}
        draw={(area) => (
          <Curves policies={policies} budget={boundsPacket ? result.value?.value.budget : undefined} area={area} />
        )}
      />
      <Legend entries={policies.map((policy, at) => [policy, `series-${at}`])} />
    </figure>
  );
}
