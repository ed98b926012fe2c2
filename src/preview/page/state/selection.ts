import { computed, effect, untracked } from "@preact/signals";
import type { Inspection, Target } from "../../worker/inspect.ts";
import type { Place } from "../../worker/lines.ts";
import { inspection, listing } from "./answers.ts";
import { changeView, question, target, togglePin, view } from "./inputs.ts";

export const selected = computed((): Inspection | undefined => target.value && inspection.value?.value);

export const selectedPlace = computed((): Place | undefined => {
  const isAnswered = inspection.value?.question.target === target.value;
  if (!isAnswered && target.value && "place" in target.value) return target.value.place;
  return selected.value?.place;
});

export const selectedPacketLines = computed((): readonly number[] =>
  target.value && "packetLine" in target.value ? [target.value.packetLine] : (selected.value?.event?.packetLines ?? []),
);

export function isSamePlace(a: Place, b: Place | undefined): boolean {
  return a.offset === b?.offset && a.message === b.message && a.part === b.part;
}

export function unfold(place: Place): void {
  changeView({ unfolded: [...view.value.unfolded, place] });
}

/** Asks afresh, since quick fingers get here before the inspector has caught up. */
export async function pinSelected(): Promise<void> {
  if (!question.value || !target.value) return;
  const { conversation, settings } = question.value;
  const pin = (await conversation.thorough.inspect(settings, target.value))?.pin;
  if (pin !== undefined) togglePin(pin);
}

let revealed: Target | undefined;

// A newly selected line that a fold or a filter hides is brought into the list.
effect(() => {
  const { question: asked, value } = inspection.value ?? {};
  const place = value?.place;
  if (!place || asked?.target === revealed) return;
  revealed = asked?.target;
  untracked(() => {
    if (listing.value?.value.rows.some((row) => isSamePlace(row, place))) return;
    changeView({ query: "", only: undefined });
    unfold(place);
  });
});

// Line numbers mean nothing in the next packet, so the selection moves to the line's source.
question.subscribe(() => {
  if (!target.value || "place" in target.value) return;
  const place = selected.value?.place;
  target.value = place && { place };
});
