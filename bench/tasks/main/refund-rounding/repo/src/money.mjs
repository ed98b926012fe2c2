export function roundCents(amount) {
  return Math.round(amount);
}
