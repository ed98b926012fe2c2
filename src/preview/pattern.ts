/** Finds a query's words in any case, and however the space between them is set. The query must not be blank. */
export function patternFor(query: string): RegExp {
  const words = query.trim().split(/\s+/);
  return new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+"), "gi");
}
