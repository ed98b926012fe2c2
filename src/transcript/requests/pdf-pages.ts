const PAGE = /\/Type\s{0,8}\/Page\b/g;
const STREAM = />>\s{0,8}stream\r?\n/g;
/** What the dictionary of a picture, a font, a colour profile or a store of objects holds, and a page's doesn't. */
const NOT_A_PAGE = /\/(?:Type|Subtype|Length1|N)\b/;
const LONGEST_DICTIONARY = 600;

/** Where the page objects are compressed, the streams that could be a page's content stand in. That errs high. */
export function countPages(pdf: string): number {
  let pages = pdf.match(PAGE)?.length ?? 0;
  if (pages > 0) return pages;
  for (const { index } of pdf.matchAll(STREAM)) {
    const before = pdf.slice(Math.max(0, index - LONGEST_DICTIONARY), index);
    if (!NOT_A_PAGE.test(before.slice(before.lastIndexOf(" obj") + 1))) pages++;
  }
  return Math.max(1, pages);
}
