import type { Signal } from "../../fog/counts.ts";
import { type Comparison, FEWEST_COMPACTIONS, type FogReport, type Rate, rateOf } from "../../fog/report.ts";
import { counted, type Grid, percent, plainGrid } from "../grid.ts";
import { figure } from "../terminal.ts";

const TITLES: Readonly<Record<Signal, string>> = {
  errorSteps: "steps with a tool error",
  corrections: "user corrections",
  repeatedInstructions: "repeated instructions",
  rereads: "re-reads of unchanged files",
  repeatedCommands: "repeated commands",
};
const BAR_WIDTH = 24;

function rateCell({ rate, events, samples }: Rate): string {
  return `${percent(rate)} (${figure(events)}/${figure(samples)})`;
}

/** Signals that a ledger didn't record have no samples, and are left out. */
function shown({ comparisons }: FogReport): Comparison[] {
  return comparisons.filter(({ signal, post, baseline }) => signal === "errorSteps" || post.samples + baseline.samples);
}

export function fogGrid(report: FogReport): Grid {
  return {
    titles: ["Signal", "In the window", "Baseline", "Ratio", "95% interval", "Reading"],
    rows: shown(report).map(({ signal, post, baseline, ratio, interval, verdict }) => [
      TITLES[signal],
      rateCell(post),
      rateCell(baseline),
      ratio?.toFixed(2) ?? "-",
      interval?.map((bound) => bound.toFixed(2)).join(" to ") ?? "-",
      verdict,
    ]),
  };
}

function chart({ bands }: FogReport, signal: Signal): string[] {
  const rates = bands.map((band) => rateOf(band, signal));
  const highest = Math.max(...rates.map(({ rate }) => rate ?? 0));
  if (!(highest > 0)) return [];
  const bars = rates.map((rate, at) => {
    const bar = "█".repeat(Math.round(((rate.rate ?? 0) / highest) * BAR_WIDTH));
    return `  ${bands[at]?.stepsSince.padStart(5)}  ${bar.padEnd(BAR_WIDTH)}  ${rateCell(rate)}`;
  });
  return [[`${TITLES[signal]}, by steps since compaction`, ...bars].join("\n")];
}

function caution(report: FogReport): string[] {
  const { compactions } = report;
  if (compactions < FEWEST_COMPACTIONS)
    return [`Too little data: ${counted(compactions, "compaction")}. A reading takes at least ${FEWEST_COMPACTIONS}.`];
  const isThin = shown(report).some(({ verdict }) => verdict === "too little data");
  return isThin ? ["Where there is too little data, the signal was too rare to compare. Add more logs."] : [];
}

export function describeFog(report: FogReport): string {
  const { compactions, windowSteps, postSteps, baselineSteps } = report;
  const steps = `${figure(postSteps)} steps within ${windowSteps} of one, ${figure(baselineSteps)} others`;
  const charts = compactions > 0 ? shown(report).flatMap(({ signal }) => chart(report, signal)) : [];
  const heading = `${counted(compactions, "compaction")}: ${steps}`;
  return [heading, plainGrid(fogGrid(report)), ...charts, ...caution(report)].join("\n\n");
}
