import { ColumnSlot, HEADER_BYTES } from "../generated/constants";
import { Column } from "../memory/column";

/** The headers of the columns that the host copies out, in the order of `ColumnSlot`. */
export const RESULTS = memory.data(ColumnSlot.count * HEADER_BYTES, 16);


@inline
function result<T>(slot: usize): Column<T> {
  return changetype<Column<T>>(RESULTS + slot * HEADER_BYTES);
}

export const firstLine = result<u32>(ColumnSlot.firstLine);

export const lineStart = result<u32>(ColumnSlot.lineStart);
export const lineEnd = result<u32>(ColumnSlot.lineEnd);
export const lineTraits = result<u32>(ColumnSlot.lineTraits);
export const lineScore = result<i32>(ColumnSlot.lineScore);
export const firstMention = result<u32>(ColumnSlot.firstMention);

export const mentionStart = result<u32>(ColumnSlot.mentionStart);
export const mentionEnd = result<u32>(ColumnSlot.mentionEnd);
export const mentionAnchor = result<u32>(ColumnSlot.mentionAnchor);

export const anchorKind = result<u8>(ColumnSlot.anchorKind);
export const anchorScore = result<i32>(ColumnSlot.anchorScore);
export const anchorVoices = result<u8>(ColumnSlot.anchorVoices);
export const anchorUses = result<u32>(ColumnSlot.anchorUses);
export const lastMention = result<u32>(ColumnSlot.lastMention);
