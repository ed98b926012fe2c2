import type { VNode } from "preact";
import { plural } from "../format.ts";
import { question } from "../state/inputs.ts";
import { opening, openSample } from "../state/open.ts";
import { ExportMenu } from "./export-menu.tsx";
import { FilePicker } from "./file-picker.tsx";
import { RaceButton } from "./race-button.tsx";

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function OpenFile(): VNode | null {
  if (opening.value !== undefined) return <span class="muted">Reading {opening.value}…</span>;
  if (!question.value) return null;
  const { name, outline } = question.value.conversation;
  return (
    <>
      <strong title={name}>{name.split(/[\\/]/).at(-1)}</strong>
      <span class="muted">
        {outline.format} {outline.isRequest ? "request" : "log"} · {plural(outline.totals.length - 1, "message")}
      </span>
    </>
  );
}

export function Header(): VNode {
  const asked = question.value;
  return (
    <header>
      <h1>ContextLedger</h1>
      <p class="open-file" role="status">
        <OpenFile />
      </p>
      <div class="actions">
        {asked && (
          <>
            <FilePicker label="Open…" />
            <button type="button" onClick={openSample}>
              Sample
            </button>
            <RaceButton {...asked} />
            <ExportMenu {...asked} />
          </>
        )}
        <button type="button" onClick={switchTheme} aria-label="Switch between light and dark" title="Light or dark">
          <span class="theme-icon" />
        </button>
      </div>
    </header>
  );
}
