import { ColumnSlot, HEADER_BYTES } from "../generated/constants";
import { Column } from "../memory/column";

/** The headers of the columns that the host copies out, in the order of `ColumnSlot`. */
export const RESULTS = memory.data(ColumnSlot.count * HEADER_BYTES, 16);

export const firstLine = changetype<Column<u32>>(RESULTS + ColumnSlot.firstLine * HEADER_BYTES);

export const lineStart = changetype<Column<u32>>(RESULTS + ColumnSlot.lineStart * HEADER_BYTES);
export const lineEnd = changetype<Column<u32>>(RESULTS + ColumnSlot.lineEnd * HEADER_BYTES);
export const lineTraits = changetype<Column<u32>>(RESULTS + ColumnSlot.lineTraits * HEADER_BYTES);
export const lineScore = changetype<Column<i32>>(RESULTS + ColumnSlot.lineScore * HEADER_BYTES);
export const firstMention = changetype<Column<u32>>(RESULTS + ColumnSlot.firstMention * HEADER_BYTES);

export const mentionStart = changetype<Column<u32>>(RESULTS + ColumnSlot.mentionStart * HEADER_BYTES);
export const mentionEnd = changetype<Column<u32>>(RESULTS + ColumnSlot.mentionEnd * HEADER_BYTES);
export const mentionAnchor = changetype<Column<u32>>(RESULTS + ColumnSlot.mentionAnchor * HEADER_BYTES);

export const anchorKind = changetype<Column<u8>>(RESULTS + ColumnSlot.anchorKind * HEADER_BYTES);
export const anchorScore = changetype<Column<i32>>(RESULTS + ColumnSlot.anchorScore * HEADER_BYTES);
export const anchorVoices = changetype<Column<u8>>(RESULTS + ColumnSlot.anchorVoices * HEADER_BYTES);
export const anchorUses = changetype<Column<u32>>(RESULTS + ColumnSlot.anchorUses * HEADER_BYTES);
export const lastMention = changetype<Column<u32>>(RESULTS + ColumnSlot.lastMention * HEADER_BYTES);
