/**
 * Tells whether any of the patterns matches, in one search for each set of flags. Most text fits no row of a table, and
 * starting a search for each row takes longer than the searching. The patterns may have no back-references.
 */
export function anyOf(patterns: readonly RegExp[]): (text: string) => boolean {
  const unions = Array.from(new Set(patterns.map(({ flags }) => flags)), (flags) => {
    const sources = patterns.filter((pattern) => pattern.flags === flags).map(({ source }) => source);
    return new RegExp(sources.join("|"), flags);
  });
  return (text) => unions.some((union) => union.test(text));
}
