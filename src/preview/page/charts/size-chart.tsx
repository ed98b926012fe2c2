import { scaleLinear } from "d3-scale";
import { area as areaPath, line as linePath } from "d3-shape";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Outline } from "../../worker/outline.ts";
import { shortFigure } from "../format.ts";
import { details } from "../state/answers.ts";
import { changeSettings, type Question } from "../state/inputs.ts";
import { type Area, Axes, Legend, Plot } from "./plot.tsx";

type Point = readonly [messages: number, tokens: number];

function peakOf({ sizes }: Outline): number {
  return sizes.reduce((peak, [, tokens]) => Math.max(peak, tokens), 1);
}

function Sizes({ outline, cut, area }: { outline: Outline; cut: number; area: Area }): VNode {
  const { sizes, cuts, compactions, failedSteps } = outline;
  const { left, right, top, bottom } = area;
  const { x, y, fill, stroke } = useMemo(() => {
    const x = scaleLinear([0, outline.cuts.at(-1) ?? 1], [left, right]);
    const y = scaleLinear([0, peakOf(outline)], [bottom, top]);
    const [across, up] = [([at]: Point): number => x(at), ([, tokens]: Point): number => y(tokens)];
    return { x, y, fill: areaPath(across, bottom, up)(sizes) ?? "", stroke: linePath(across, up)(sizes) ?? "" };
  }, [outline, sizes, left, right, top, bottom]);
  const after = details.value?.question.settings.cut === cut ? details.value.value.tokensAfter : undefined;

  function cutAt({ offsetX, buttons }: PointerEvent): void {
    if (buttons !== 1) return;
    const distance = (each: number): number => Math.abs(x(each) - offsetX);
    const nearest = cuts.reduce((best, each) => (distance(each) < distance(best) ? each : best));
    if (nearest !== cut) changeSettings({ cut: nearest });
  }
  return (
    <>
      {compactions.map(({ at, fogStart, fogEnd }) => (
        <rect key={at} class="fog" x={x(fogStart)} width={x(fogEnd) - x(fogStart)} y={top} height={bottom - top} />
      ))}
      <Axes
        area={area}
        across={x
          .ticks(5)
          .filter(Number.isInteger)
          .map((at) => ({ at: x(at), label: shortFigure(at) }))}
        up={y.ticks(3).map((tokens) => ({ at: y(tokens), label: shortFigure(tokens) }))}
      />
      <path class="size-fill" d={fill} />
      <path class="size" d={stroke} />
      <path class="compaction" d={compactions.map(({ at }) => `M${x(at)},${top}V${bottom}`).join("")} />
      <path class="failure" d={failedSteps.map((at) => `M${x(at)},${bottom}v-5`).join("")} />
      <path class="cut" d={`M${x(cut)},${top - 4}V${bottom}`} />
      {after !== undefined && <circle class="cut" cx={x(cut)} cy={Math.max(top, y(after))} r={3.5} />}
      <rect
        class="handle"
        x={left}
        width={right - left + 8}
        y={0}
        height={bottom}
        onPointerDown={cutAt}
        onPointerMove={cutAt}
      />
    </>
  );
}

export function SizeChart({ conversation: { outline }, settings }: Question): VNode {
  const { compactions, failedSteps, sizesAreReported } = outline;
  const entries: [label: string, swatch: string][] = [["this cut", "cut"]];
  if (compactions.length > 0) entries.push(["compaction", "compaction"], ["fog window", "fog"]);
  if (failedSteps.length > 0) entries.push(["failed step", "failure"]);
  return (
    <figure id="size-chart">
      <figcaption>
        Context size by message <span class="muted">{sizesAreReported ? "as reported" : ""}</span>
      </figcaption>
      <Plot
        label={`The context peaks at ${shortFigure(peakOf(outline))} tokens. Compactions: ${compactions.length}.`}
        draw={(area) => <Sizes outline={outline} cut={settings.cut} area={area} />}
      />
      <Legend entries={entries} />
    </figure>
  );
}
