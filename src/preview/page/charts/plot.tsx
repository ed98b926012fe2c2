import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const HEIGHT = 100;

/** The edges of the area for data, in pixels. */
export interface Area {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export interface Tick {
  readonly at: number;
  readonly label: string;
}

/** An SVG as wide as its place, drawn in true pixels so that its text keeps its size. */
export function Plot({ label, draw }: { label: string; draw: (area: Area) => ComponentChildren }): VNode {
  const svg = useRef<SVGSVGElement>(null);
  const width = useSignal(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      width.value = entry?.contentRect.width ?? 0;
    });
    if (svg.current) observer.observe(svg.current);
    return () => observer.disconnect();
  }, [width]);
  return (
    <svg ref={svg} height={HEIGHT} role="img" aria-label={label}>
      {width.value > 0 && draw({ left: 36, right: width.value - 12, top: 8, bottom: HEIGHT - 18 })}
    </svg>
  );
}

export function Axes({ area, across, up }: { area: Area; across: readonly Tick[]; up: readonly Tick[] }): VNode {
  return (
    <g class="axes">
      {up.map(({ at, label }) => (
        <g key={label}>
          <line x1={area.left} x2={area.right} y1={at} y2={at} />
          <text x={area.left - 6} y={at + 3} text-anchor="end">
            {label}
          </text>
        </g>
      ))}
      {across.map(({ at, label }) => (
        <text key={label} x={at} y={area.bottom + 15} text-anchor="middle">
          {label}
        </text>
      ))}
    </g>
  );
}

/** Each entry is a label and the class that draws its swatch. */
export function Legend({ entries }: { entries: readonly (readonly [label: string, swatch: string])[] }): VNode {
  return (
    <ul class="legend">
      {entries.map(([label, swatch]) => (
        <li key={label}>
          <span class={`swatch ${swatch}`} />
          {label}
        </li>
      ))}
    </ul>
  );
}
