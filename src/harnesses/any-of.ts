/** The source of a pattern that matches where any of these does. Groups lose their names, which may not recur. */
export function unionOf(patterns: readonly RegExp[]): string {
  return patterns.map(({ source }) => source.replace(/\(\?<\w+>/g, "(?:")).join("|");
}

/**
 * Tells whether any of the patterns matches, in one search for each set of flags. Most text fits no row of a table, and
 * starting a search for each row takes longer than the searching. The patterns may have no back-references.
 */
export function anyOf(patterns: readonly RegExp[]): (text: string) => boolean {
  const unions = Array.from(new Set(patterns.map(({ flags }) => flags)), (flags) => {
    const alike = patterns.filter((pattern) => pattern.flags === flags);
    return new RegExp(unionOf(alike), flags);
  });
  return (text) => unions.some((union) => union.test(text));
}
