import type { VNode } from "preact";
import { figure, plural } from "../format.ts";
import { comparison } from "../state/answers.ts";
import { changeOptions } from "../state/inputs.ts";

function Names({ title, names }: { title: string; names: readonly string[] }): VNode {
  return (
    <section aria-label={title}>
      <h3>
        {title} <span class="muted">{figure(names.length)}</span>
      </h3>
      <ul class="names">
        {names.map((name) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
    </section>
  );
}

export function Summary({ message }: { message: number }): VNode {
  if (comparison.value?.question.message !== message) return <p class="note muted">Comparing…</p>;
  const { text, tokens, onlyInSummary, onlyInPacket, inBoth } = comparison.value.value;
  return (
    <div id="summary" class="scroller">
      <p class="note">
        <span>
          The harness wrote {plural(tokens, "token")} at this cut. Both kept {plural(inBoth, "name")} from the history.
        </span>
        <button type="button" onClick={() => changeOptions({ budget: tokens })}>
          Match its size
        </button>
      </p>
      <div class="name-lists">
        <Names title="Only in the summary" names={onlyInSummary} />
        <Names title="Only in the packet" names={onlyInPacket} />
      </div>
      <p class="summary-text">{text}</p>
    </div>
  );
}
