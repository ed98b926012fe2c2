/** A stretch of a string, in UTF-16 offsets. The end is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A stretch of a file, in 1-based lines. The last is inclusive. */
export interface LineRange {
  readonly first: number;
  readonly last: number;
}

/** Moves an offset back by one where it would split a surrogate pair. */
export function characterBoundary(text: string, offset: number): number {
  const unit = text.charCodeAt(offset);
  return offset > 0 && unit >= 0xdc00 && unit <= 0xdfff ? offset - 1 : offset;
}
