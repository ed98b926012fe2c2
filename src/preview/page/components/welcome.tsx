import type { VNode } from "preact";
import { openSample } from "../state/open.ts";
import { FilePicker } from "./file-picker.tsx";

export function Welcome(): VNode {
  return (
    <main class="welcome">
      <h2>See what survives a compaction, what goes, and why</h2>
      <div class="drop-zone">
        <p>Drop a log or a request here, or paste its text.</p>
        <div class="actions">
          <button type="button" class="primary" onClick={openSample}>
            Open the sample
          </button>
          <FilePicker label="Choose a file…" />
        </div>
      </div>
      <p class="muted">
        Logs of Claude Code, Codex, OpenCode, pi and Gemini CLI. Requests for Anthropic, OpenAI, Gemini and the AI SDK.
        Gzipped or not.
      </p>
      <p class="muted">It all runs in this browser. Nothing is uploaded or stored.</p>
    </main>
  );
}
