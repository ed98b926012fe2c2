import type { VNode } from "preact";
import type { Result } from "../../worker/session.ts";
import { figure, plural } from "../format.ts";
import { details, result } from "../state/answers.ts";
import { changeOptions, question } from "../state/inputs.ts";
import { PacketText } from "./packet-text.tsx";

function cautionsAbout({ text, request, mustPreserveShortened, warnings }: Result): readonly string[] {
  if (request?.status === "unchanged") return ["The request fits this budget, so it is left as it is.", ...warnings];
  if (request?.status === "note-requested") return ["Nothing is cut yet.", ...warnings];
  if (request?.shortfall) {
    return [
      `The request can't be made to fit: it needs ${plural(request.shortfall.neededTokens, "token")}.`,
      ...warnings,
    ];
  }
  if (text === "") return ["The budget is too small for any packet.", ...warnings];
  return mustPreserveShortened
    ? ["The budget is too small to keep all that must be preserved.", ...warnings]
    : warnings;
}

function PromptNote(): VNode | null {
  const prompt = details.value?.value.prompt;
  if (!prompt) return null;
  const material =
    details.value?.question.settings.mode === "augment" ? "the history and this packet" : "this packet alone";
  return (
    <p class="note">
      A summarising model is given {material}, {plural(prompt.tokens, "token")} in all, and may write{" "}
      {figure(prompt.maxSummaryTokens)}.
    </p>
  );
}

function Standing({ standing }: Result): VNode | null {
  if (standing.length === 0) return null;
  const total = standing.reduce((sum, { tokens }) => sum + tokens, 0);
  const kinds = [...new Set(standing.map(({ kind }) => kind))].join(", ");
  return (
    <details id="standing">
      <summary>
        Standing material goes first, word for word <span class="muted">{`${kinds} · ${plural(total, "token")}`}</span>
      </summary>
      {standing.map(({ text }, at) => (
        <blockquote key={at}>{text}</blockquote>
      ))}
    </details>
  );
}

export function PacketPane(): VNode {
  const packet = result.value?.value;
  const pins = question.value?.settings.options.pins ?? [];
  return (
    <section class="pane" aria-label="Result">
      <div class="pane-bar">
        <h2>Packet</h2>
        {pins.length > 0 && (
          <button type="button" onClick={() => changeOptions({ pins: undefined })}>
            Clear {plural(pins.length, "pin")}
          </button>
        )}
        <span id="packet-tokens" class="muted">
          {packet && plural(packet.tokens, "token")}
        </span>
      </div>
      <PromptNote />
      {packet?.request?.asksForNote && <p class="note">The newest message now asks the agent for its note.</p>}
      <div class="cautions">
        {packet &&
          cautionsAbout(packet).map((caution) => (
            <p key={caution} class="note caution">
              {caution}
            </p>
          ))}
      </div>
      {packet && <Standing {...packet} />}
      {packet && <PacketText {...packet} />}
    </section>
  );
}
