import type { Mark } from "../worker/lines.ts";

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const MARKS: readonly Mark[] = ["kept", "shortened", "superseded", "dropped", "later"];

export function figure(count: number): string {
  return WHOLE.format(count);
}

export function shortFigure(count: number): string {
  return SHORT.format(count).replace("K", "k");
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
