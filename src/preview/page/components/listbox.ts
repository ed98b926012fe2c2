import { complain } from "../state/notice.ts";
import { pinSelected } from "../state/selection.ts";

const PAGE = 15;

interface Handlers {
  onClick(event: MouseEvent & { currentTarget: HTMLElement }): void;
  onKeyDown(event: KeyboardEvent): void;
}

export interface Listbox {
  readonly length: number;
  /** -1 where nothing is selected. */
  readonly index: number;
  /** Where the arrow keys start from then. */
  firstInView(): number;
  select(index: number): void;
  /** Enter, or a click on the part of an option that has `data-opens`. */
  open?(index: number): void;
}

function destination(key: string, { length, index, firstInView }: Listbox): number | undefined {
  if (key === "Home") return 0;
  if (key === "End") return length - 1;
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE, PageUp: -PAGE }[key];
  if (step === undefined) return undefined;
  return index < 0 ? firstInView() : Math.max(0, Math.min(length - 1, index + step));
}

/** The mouse and the keys of a list whose options carry `data-index`. The list itself keeps the focus. */
export function listboxHandlers(list: Listbox): Handlers {
  return {
    onClick({ target, currentTarget }): void {
      const option = (target as Element).closest<HTMLElement>("[data-index]");
      if (!option) return;
      currentTarget.focus({ preventScroll: true });
      const index = Number(option.dataset.index);
      if ((target as Element).closest("[data-opens]")) list.open?.(index);
      else list.select(index);
    },
    onKeyDown(event): void {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const next = destination(event.key, list);
      if (next !== undefined) list.select(next);
      else if (event.key === "Enter") list.open?.(list.index);
      else if (event.key === "p") pinSelected().catch(complain);
      else return;
      event.preventDefault();
    },
  };
}
