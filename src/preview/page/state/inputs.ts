import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { PlainOptions, Settings } from "../../settings.ts";
import type { Target } from "../../worker/inspect.ts";
import type { Outline } from "../../worker/outline.ts";
import type { View } from "../../worker/rows.ts";
import type { Defaults, Session } from "../../worker/session.ts";

/** It is open in two workers, so that the next packet never waits for the last one's receipt. */
export interface Conversation {
  readonly name: string;
  readonly outline: Outline;
  readonly defaults: Defaults;
  /** Writes packets, and nothing else. */
  readonly quick: Remote<Session>;
  readonly thorough: Remote<Session>;
}

export interface Question {
  readonly conversation: Conversation;
  readonly settings: Settings;
}

export const WHOLE_VIEW: View = { query: "", only: undefined, unfolded: [] };

export const question = signal<Question>();
export const view = signal(WHOLE_VIEW);
export const target = signal<Target>();
/** The message whose summary shows in place of the conversation. */
export const shownSummary = signal<number>();

export function changeSettings(change: Partial<Settings>): void {
  const asked = question.value;
  if (!asked) return;
  const summary = asked.conversation.outline.summaries.find(({ message }) => message === shownSummary.value);
  if (change.cut !== undefined && change.cut !== summary?.cut) shownSummary.value = undefined;
  question.value = { ...asked, settings: { ...asked.settings, ...change } };
}

export function changeOptions(change: PlainOptions): void {
  changeSettings({ options: { ...question.value?.settings.options, ...change } });
}

export function changeView(change: Partial<View>): void {
  view.value = { ...view.value, ...change };
}

export function togglePin(pin: string): void {
  const { pins = [] } = question.value?.settings.options ?? {};
  const toggled = pins.includes(pin) ? pins.filter((other) => other !== pin) : [...pins, pin];
  changeOptions({ pins: toggled.length > 0 ? toggled : undefined });
}
