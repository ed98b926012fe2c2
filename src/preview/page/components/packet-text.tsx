import { Fragment, type VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Result } from "../../worker/session.ts";
import { details, result } from "../state/answers.ts";
import { target, view } from "../state/inputs.ts";
import { selectedPacketLines } from "../state/selection.ts";
import { highlight } from "./highlight.tsx";
import { listboxHandlers } from "./listbox.ts";

function classOf(line: string): string {
  if (line.startsWith("## ")) return "line marked heading";
  return /^<\/?context-ledger/.test(line) ? "line marked muted" : "line marked";
}

/** By content, so that the lines that a new packet shares with the last needn't be laid out again. */
function keysOf(lines: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return lines.map((line) => {
    const repeats = seen.get(line) ?? 0;
    seen.set(line, repeats + 1);
    return `${repeats} ${line}`;
  });
}

/** Scrolls the list alone. `scrollIntoView` would move a narrow page too. */
function bringIntoView(list: HTMLElement | null, selector: string): void {
  const line = list?.querySelector<HTMLElement>(selector);
  if (!list || !line) return;
  const [outer, inner] = [list.getBoundingClientRect(), line.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 3;
}

/** `#packet` holds the packet's text and nothing else: the marks are drawn by the style sheet. */
export function PacketText({ text, noteLines }: Result): VNode {
  const list = useRef<HTMLDivElement>(null);
  const lines = text.split("\n");
  const keys = keysOf(lines);
  const { query } = view.value;
  const fates = details.value?.question === result.value?.question ? details.value?.value.packetFates : undefined;
  const chosen = selectedPacketLines.value;
  const [index = -1] = chosen;
  useEffect(() => bringIntoView(list.current, `#packet-${index}`), [index]);
  useEffect(() => (query === "" ? undefined : bringIntoView(list.current, "mark")), [query]);

  const handlers = listboxHandlers({
    length: lines.length,
    index,
    firstInView: () => 0,
    select(packetLine: number): void {
      target.value = { packetLine };
    },
  });
  return (
    <div
      id="packet"
      class="scroller"
      ref={list}
      role="listbox"
      aria-label="Packet"
      aria-activedescendant={index < 0 ? undefined : `packet-${index}`}
      tabIndex={0}
      {...handlers}
    >
      {lines.map((line, at) => (
        <Fragment key={keys[at]}>
          {at > 0 && "\n"}
          <span
            id={`packet-${at}`}
            class={classOf(line) + (noteLines.includes(at) ? " agents-note" : "")}
            data-index={at}
            data-mark={fates?.[at]}
            role="option"
            aria-selected={chosen.includes(at)}
            tabIndex={-1}
          >
            {highlight(line, query)}
          </span>
        </Fragment>
      ))}
    </div>
  );
}
