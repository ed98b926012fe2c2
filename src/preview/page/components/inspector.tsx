import type { VNode } from "preact";
import type { FileHint, Recoverability } from "../../../packet/receipt.ts";
import type { Inspection, Link } from "../../worker/inspect.ts";
import { figure, plural } from "../format.ts";
import { question, target, togglePin } from "../state/inputs.ts";
import { selected } from "../state/selection.ts";

const RECOVERY: Readonly<Record<Recoverability, string>> = {
  reread: "by reading the file again",
  rerun: "by running the command again",
  "history-only": "only from the history",
};

function describeFile({ path, lines }: FileHint): string {
  return lines ? `${path}:${lines.first}-${lines.last}` : path;
}

function outcomeOf({ event, place }: Inspection): readonly [mark: string | undefined, name: string, reason: string] {
  if (event) return [event.fate, event.fate, event.reason];
  if (place) return ["later", "later", "comes after the cut, so this compaction doesn't see it"];
  return [undefined, "computed", "no single line of the conversation is behind it"];
}

/** The receipt lists the most telling first. */
function Features({ points }: { points: Readonly<Record<string, number>> }): VNode {
  return (
    <>
      <dt>Ranked by</dt>
      <dd class="features" title="32 points double a line's worth">
        {Object.entries(points).map(([name, value]) => (
          <span key={name} class={value > 0 ? "for" : "against"}>
            {name} <b>{value > 0 ? `+${value}` : `−${-value}`}</b>{" "}
          </span>
        ))}
      </dd>
    </>
  );
}

function factsOf({ event, place, packetTokens }: Inspection): [term: string, value: string][] {
  if (!event) return place ? [] : [["Cost", plural(packetTokens, "token")]];
  const inPacket = packetTokens > 0 ? ` in the history, ${figure(packetTokens)} in the packet` : "";
  return [
    [
      "Event",
      `${event.kind} from ${event.source.tool ?? event.source.speaker.replace("injected", "the harness")}${event.mustPreserve ? ", must be preserved" : ""}`,
    ],
    ["Cost", `${plural(event.tokens, "token")}${inPacket}`],
    ["Recoverable", `${RECOVERY[event.recoverability]} (recall ${event.pointer})`],
  ];
}

function Fact({ term, value }: { term: string; value: string }): VNode {
  return (
    <>
      <dt>{term}</dt>
      <dd>{value}</dd>
    </>
  );
}

function LinkTo({ relation, place, text, fate }: Link): VNode {
  function go(): void {
    target.value = { place };
  }
  return (
    <>
      <dt>{relation}</dt>
      <dd>
        <button type="button" class="link marked" data-mark={fate} onClick={go}>
          {text}
        </button>
      </dd>
    </>
  );
}

function Inspected(inspection: Inspection): VNode {
  const { text, pin, links, event } = inspection;
  const [mark, name, reason] = outcomeOf(inspection);
  const isPinned = pin !== undefined && (question.value?.settings.options.pins?.includes(pin) ?? false);
  return (
    <>
      <div class="inspected">
        <div class="outcome">
          <p class={mark && "marked"} data-mark={mark} aria-live="polite">
            <strong>{name}</strong> · {reason}
          </p>
          {pin !== undefined && (
            <button type="button" aria-keyshortcuts="p" onClick={() => togglePin(pin)}>
              {isPinned ? "Unpin" : "Pin"}
            </button>
          )}
        </div>
        <blockquote>{text}</blockquote>
      </div>
      <dl>
        {event?.features && <Features points={event.features} />}
        {factsOf(inspection).map(([term, value]) => (
          <Fact key={term} term={term} value={value} />
        ))}
        {links.map((link, at) => (
          <LinkTo key={at} {...link} />
        ))}
        {event?.dependsOn.length === 0 && <Fact term="Depends on" value="nothing" />}
        {event && event.files.length > 0 && <Fact term="Files" value={event.files.map(describeFile).join(", ")} />}
      </dl>
    </>
  );
}

export function Inspector(): VNode {
  return (
    <section id="inspector" aria-label="Selected line">
      {selected.value ? (
        <Inspected {...selected.value} />
      ) : (
        <p class="hint muted">
          Select a line on either side to see what became of it, and why. <kbd>↑</kbd> <kbd>↓</kbd> move,{" "}
          <kbd>Enter</kbd> unfolds, <kbd>p</kbd> pins, <kbd>/</kbd> searches.
        </p>
      )}
    </section>
  );
}
