import { roundCents } from "./money.mjs";

export function refund(priceCents, usedDays, days) {
  return roundCents((priceCents * (days - usedDays - 1)) / days);
}
