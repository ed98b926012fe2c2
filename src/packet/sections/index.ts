import type { Section } from "../section.ts";
import { checks } from "./checks.ts";
import { corrections } from "./corrections.ts";
import { deadEnds } from "./dead-ends.ts";
import { documents } from "./documents.ts";
import { effects } from "./effects.ts";
import { filesChanged } from "./files-changed.ts";
import { filesRead } from "./files-read.ts";
import { goal, newestMessage } from "./goal.ts";
import { looseEnds } from "./loose-ends.ts";
import { note } from "./note.ts";
import { pins } from "./pins.ts";
import { state } from "./state.ts";
import { status } from "./status.ts";
import { tasks } from "./tasks.ts";
import { earlierTurns, sinceGoal, sinceNewest } from "./timeline.ts";

/** In reading order: what the work is for, where it stands, then the story up to the newest step. */
export const SECTIONS: readonly Section[] = [
  note,
  corrections,
  goal,
  newestMessage,
  status,
  pins,
  state,
  looseEnds,
  checks,
  tasks,
  effects,
  deadEnds,
  filesChanged,
  filesRead,
  documents,
  earlierTurns,
  sinceGoal,
  sinceNewest,
];
