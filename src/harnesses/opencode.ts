import type { Harness, Marker } from "./harness.ts";

/** Instruction files, the environment and the list of skills are in the system prompt. */
const MARKERS: readonly Marker[] = [
  { tag: /^skill_content$/, form: "skill", standing: { kind: "skill", name: /name="([^"\n]+)/ } },
  {
    opening: /^(?:Called the \w+ tool with the following input|Result of calling the \w+ tool|<(?:file|path)>)/,
    form: "notice",
  },
];

export const openCode: Harness = {
  title: "OpenCode",
  markers: MARKERS,
  standingTools: [
    { tool: "skill", opening: /^(?:<skill_content |## Skill: )/, kind: "skill", name: /(?:name="|Skill: )([^"\n]+)/ },
  ],
};
