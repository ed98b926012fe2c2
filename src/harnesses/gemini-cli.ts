import type { Harness, Marker } from "./harness.ts";

const CONTEXT = { kind: "environment", name: "session" } as const;

const MARKERS: readonly Marker[] = [
  { tag: /^session_context$/, form: "notice", standing: CONTEXT },
  {
    opening: /^This is the (?:Gemini CLI|Qwen Code)\. We are setting up the context/,
    form: "notice",
    standing: CONTEXT,
  },
  { opening: /^<state_snapshot>/, form: "summary" },
];

export const geminiCli: Harness = {
  title: "Gemini CLI",
  markers: MARKERS,
  standingTools: [{ tool: "activate_skill", opening: /^<activated_skill /i, kind: "skill", name: /name="([^"\n]+)/ }],
};
