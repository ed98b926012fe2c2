import { ContextLedgerError, type Warning } from "../errors.ts";
import { ASSUMED_WINDOW, type Capacity, capacityOf, shareOfWindow } from "../models/sizes.ts";
import type { Options, Size } from "../options.ts";
import type { Fields } from "../transcript/requests/format.ts";

/** After a long system prompt and the packet, this leaves 30,000 to 50,000 tokens of steps word for word. */
const DEFAULT_BUDGET = 60_000;
/** In the model's tokens. Larger windows are often sold apart, so no default counts on one. */
const LARGEST_DEFAULT_REQUEST = 200_000;

const UNKNOWN_WINDOW: Warning = {
  code: "unknown-window",
  message: `The model's window is unknown, so percentages are of ${ASSUMED_WINDOW} tokens. Set the option "window"`,
};

/** The sizes in force for one request, in counted tokens. */
export interface Limits {
  readonly budget: number;
  /** How far the budget may grow where nothing fits in it. A budget that the caller chose doesn't. */
  readonly mostBudget: number;
  readonly trigger?: number;
  readonly packetBudget?: number;
  /** The budget as the receipt gives it, with the option `margin`. */
  readonly statedBudget: number;
  readonly capacity: Capacity;
  readonly warnings: readonly Warning[];
}

/** Sizes mean what the caller says, up to what the model's window and the requested output allow. */
export function limitsOf(options: Options, fields?: Fields): Limits {
  checkSizes(options);
  const { margin = 1 } = options;
  const capacity = capacityOf(options, fields);
  const counted = (size: Size): number =>
    typeof size === "number" ? Math.floor(size / margin) : shareOfWindow(size, capacity);
  const given = options.budget === undefined ? undefined : counted(options.budget);
  const usualTrigger = Math.min(counted(2 * DEFAULT_BUDGET), Math.floor(LARGEST_DEFAULT_REQUEST / capacity.margin));

  const chosen = options.trigger === "auto" || options.trigger === undefined ? undefined : counted(options.trigger);
  const trigger = Math.min(chosen ?? (given === undefined ? usualTrigger : 2 * given), capacity.inputTokens);
  const loops = options.trigger !== undefined;
  // Given no budget, or one that the window rules out, a cut frees half of the trigger.
  const holds = given !== undefined && given <= trigger * (loops && trigger !== chosen ? 0.9 : 1);
  const half = Math.ceil(trigger / 2);
  const lowered = given === undefined ? Math.min(counted(DEFAULT_BUDGET), half) : loops ? half : trigger;
  const budget = holds ? given : lowered;

  const isRelative = [options.budget, options.trigger, options.packetBudget].some((size) => `${size}`.endsWith("%"));
  const packetBudget = options.packetBudget && counted(options.packetBudget);
  return {
    budget,
    mostBudget: holds ? budget : trigger,
    trigger: loops ? trigger : undefined,
    packetBudget: packetBudget && packetBudget >= budget ? undefined : packetBudget,
    statedBudget: holds && typeof options.budget === "number" ? options.budget : Math.ceil(budget * margin),
    capacity,
    warnings: isRelative && capacity.window === undefined ? [UNKNOWN_WINDOW] : [],
  };
}

/** Only sizes in one unit can contradict each other before the model is known. */
function checkSizes({ trigger, packetBudget, budget: given }: Options): void {
  const budget =
    given ?? Math.min(DEFAULT_BUDGET, typeof trigger === "number" ? Math.ceil(trigger / 2) : DEFAULT_BUDGET);
  const excess = (size?: Size | "auto"): number =>
    typeof size === typeof budget ? Number.parseFloat(`${size}`) - Number.parseFloat(`${budget}`) : Number.NaN;
  if (excess(trigger) <= 0)
    throw contradiction("trigger", `more than the budget of ${budget}, or every request would move the cut`);
  if (excess(packetBudget) >= 0)
    throw contradiction("packetBudget", `less than the budget of ${budget}, which includes it`);
}

/** For hosts that call `compact` before every request: the same options, checked, and with a trigger for certain. */
export function loopOptions<Given extends Options>(options: Given): Given {
  checkSizes(options);
  return { ...options, trigger: options.trigger ?? "auto" };
}

function contradiction(name: string, expected: string): ContextLedgerError {
  return new ContextLedgerError("invalid-option", `Invalid option "${name}": expected ${expected}`);
}
