import type { VNode } from "preact";
import { openSource } from "../state/open.ts";

function openChosen({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
  const file = input.files?.[0];
  if (file) openSource(file.name, file);
  // So that choosing the same file again, once it has grown, counts as a change.
  input.value = "";
}

export function FilePicker({ label }: { label: string }): VNode {
  return (
    <label class="button">
      {label}
      <input type="file" class="unseen" onChange={openChosen} />
    </label>
  );
}
