import type { VNode } from "preact";
import { useCallback, useEffect, useMemo, useRef } from "preact/hooks";
import type { Row } from "../../worker/rows.ts";
import { plural } from "../format.ts";
import { target } from "../state/inputs.ts";
import { isSamePlace, selectedPlace, unfold } from "../state/selection.ts";
import { highlight } from "./highlight.tsx";
import { listboxHandlers } from "./listbox.ts";
import { useVirtualizer } from "./use-virtualizer.ts";

/** In pixels, until a row has been measured. */
const LINE_HEIGHT = 21;
const HEADING_HEIGHT = 28;

function keyOf({ message, part, offset }: Row): string {
  return `${message}.${part}.${offset}`;
}

function RowContent({ row, query }: { row: Row; query: string }): VNode {
  const { heading, mark, text, isProse, folded } = row;
  return (
    <>
      {heading && (
        <div class="row-heading" data-speaker={heading.label}>
          <span>{heading.label}</span>
          <span>{heading.position}</span>
        </div>
      )}
      <div class={isProse ? "line marked prose" : "line marked"} data-mark={mark}>
        <span class="unseen">{mark}: </span>
        {highlight(text, query)}
      </div>
      {folded && (
        <div class="fold" data-opens>
          {plural(folded.lines, "more line")}
        </div>
      )}
    </>
  );
}

export function ConversationList({ rows, query }: { rows: readonly Row[]; query: string }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    overscan: 12,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((at: number) => keyOf(rows[at] as Row), [rows]),
    estimateSize: (at) => LINE_HEIGHT * (rows[at]?.folded ? 2 : 1) + (rows[at]?.heading ? HEADING_HEIGHT : 0),
  });
  const place = selectedPlace.value;
  const index = useMemo(() => (place ? rows.findIndex((row) => isSamePlace(row, place)) : -1), [rows, place]);

  useEffect(() => {
    const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
    const isNear = index >= startIndex - 1 && index <= endIndex + 1;
    if (index >= 0) virtualizer.scrollToIndex(index, { align: isNear ? "auto" : "center" });
  }, [virtualizer, index]);

  const handlers = listboxHandlers({
    length: rows.length,
    index,
    firstInView: () => virtualizer.range?.startIndex ?? 0,
    select(at: number): void {
      const row = rows[at];
      if (row) target.value = { place: { message: row.message, part: row.part, offset: row.offset } };
    },
    open(at: number): void {
      const folded = rows[at]?.folded;
      if (folded) unfold(folded.place);
    },
  });
  return (
    <div
      id="conversation"
      class="scroller"
      ref={scroller}
      role="listbox"
      aria-label="Conversation"
      aria-activedescendant={index < 0 ? undefined : `row-${index}`}
      tabIndex={0}
      {...handlers}
    >
      <div style={{ height: `${virtualizer.getTotalSize()}px` }}>
        {virtualizer.getVirtualItems().map(({ key, start, index: at }) => (
          <div
            key={key}
            id={`row-${at}`}
            class="row"
            style={{ top: `${start}px` }}
            ref={virtualizer.measureElement}
            data-index={at}
            role="option"
            aria-selected={at === index}
            aria-posinset={at + 1}
            aria-setsize={rows.length}
            tabIndex={-1}
          >
            <RowContent row={rows[at] as Row} query={query} />
          </div>
        ))}
      </div>
    </div>
  );
}
