import { addressesUser, BOILERPLATE, CLINE_TOOLS } from "../../harnesses/cline.ts";
import { detailsAt, type Frame, headingOf, readFrame } from "../../harnesses/cline-frame.ts";
import { areMostlyObservations, isObservation, lastCommandIn } from "../../harnesses/fenced-commands.ts";
import { type WrittenCall, xmlCallsIn } from "../../harnesses/xml-calls.ts";
import type { CallPart } from "../../transcript/transcript.ts";
import type { Origin } from "../origin.ts";

export interface TextCall extends WrittenCall, Pick<CallPart, "type" | "id"> {
  /** Set where the name is ours, and so says nothing. */
  readonly does?: "run";
}

/** The calls that the agent wrote into its replies, and the results that came back as text in the user's role. */
export interface TextCalls {
  readonly calls: Map<Origin, TextCall[]>;
  /** The id of the call that a text answers. */
  readonly results: Map<Origin, string>;
  /** The texts that Cline made, whether results or not. */
  readonly frames: Map<Origin, Frame>;
}

const FENCED_SHELL = "bash";

function speaks(origin: Origin | undefined, role: "user" | "assistant"): boolean {
  return origin?.part.type === "text" && origin.message.role === role;
}

function withId(reply: Origin, call: WrittenCall & Pick<TextCall, "does">): TextCall {
  return { type: "call", id: `text ${reply.sequence}.${call.start}`, ...call };
}

function addFenced(origins: readonly Origin[], texts: readonly Origin[], { calls, results }: TextCalls): void {
  const answers = texts.filter(({ sequence }) => speaks(origins[sequence - 1], "assistant"));
  for (const answer of areMostlyObservations(answers.map(({ text }) => text)) ? answers : []) {
    const reply = origins[answer.sequence - 1] as Origin;
    const block = isObservation(answer.text) && lastCommandIn(reply.text);
    if (!block) continue;
    const { start, end, code } = block;
    const call = withId(reply, { name: FENCED_SHELL, input: { command: code }, start, end, does: "run" });
    calls.set(reply, [call]);
    results.set(answer, call.id);
  }
}

/** By tool, the ids of a step's unanswered calls, the first one last. */
type Waiting = Map<string, string[]>;

/** A result with a picture comes without a heading, and the picture may have been dropped. */
function unheaded(origin: Origin, frame: Frame, waiting: Waiting, opensAnswer: boolean): Frame {
  const { tool, body, words } = frame;
  const hasPicture = origin.message.parts[origin.partIndex + 1]?.type === "opaque";
  const isBare = opensAnswer && !tool && words.length === 0 && body.start < body.end && !BOILERPLATE.test(origin.text);
  const [first] = isBare || (hasPicture && !waiting.has(tool ?? "")) ? waiting.keys() : [];
  if (first === undefined || (addressesUser(first) && waiting.size === 1)) return frame;
  const relayed = words.map((each) => ({ ...each, isForgeable: true }));
  return { ...frame, tool: words.length > 0 ? undefined : first, words: relayed };
}

/** Reads the texts of one message. */
function addFrames(
  texts: readonly Origin[],
  waiting: Waiting,
  followsXml: boolean,
  { results, frames }: TextCalls,
): void {
  let headed: string | undefined;
  const read = texts.map((origin, at): [Origin, Frame] => {
    const own = readFrame(origin.text, headed);
    const frame = headed ? own : unheaded(origin, own, waiting, followsXml && at === 0);
    const { tool, body, words, outcome } = frame;
    const isBare = body.start === body.end && outcome === undefined;
    headed = isBare && words.length === 0 && origin.text.trimEnd().endsWith("Result:") ? tool : undefined;
    if (tool !== undefined && (!isBare || (addressesUser(tool) && !headed))) {
      const id = waiting.get(tool)?.pop();
      if (id !== undefined) results.set(origin, id);
      if (waiting.get(tool)?.length === 0) waiting.delete(tool);
    }
    return [origin, frame];
  });
  // Cline tags all that the user types. Other agents append the same details to bare words.
  const tagsWords = read.some(([, { tool, words }]) => tool !== undefined || words.length > 0);
  for (const [origin, frame] of read) if (tagsWords || BOILERPLATE.test(origin.text)) frames.set(origin, frame);
}

/**
 * People write such tags and headings too, so a step is read as Cline's only on a clear sign: a heading that names a
 * call of the reply before it, or the details that Cline appends to each message.
 */
function addXml(origins: readonly Origin[], texts: readonly Origin[], found: TextCalls): void {
  if (!texts.some(({ text }) => headingOf(text) !== undefined || detailsAt(text) >= 0)) return;
  const steps = Array.from({ length: (origins.at(-1)?.step ?? 0) + 1 }, (): Origin[] => []);
  for (const origin of origins) steps[origin.step]?.push(origin);
  let followsCline = false;
  for (const step of steps) {
    const said = step.filter((origin) => speaks(origin, "user"));
    const named = new Set(said.flatMap(({ text }) => headingOf(text) ?? []));
    const hasDetails = said.some(({ text }) => detailsAt(text) >= 0);
    const written = new Map<Origin, TextCall[]>();
    const waiting: Waiting = new Map();
    for (const origin of step.toReversed()) {
      const calls = speaks(origin, "assistant")
        ? xmlCallsIn(origin.text, (name) => CLINE_TOOLS.has(name) || named.has(name)).map((call) =>
            withId(origin, call),
          )
        : [];
      if (calls.length > 0) written.set(origin, calls);
      for (const { name, id } of origin.part.type === "call" ? [origin.part] : calls.toReversed())
        if (!waiting.get(name)?.push(id)) waiting.set(name, [id]);
    }
    const isCline = hasDetails || [...named].some((name) => waiting.has(name));
    if (isCline || (followsCline && said.length === 0)) for (const each of written) found.calls.set(...each);
    // A message is judged by itself, since a packet or a person's own words may stand beside it.
    for (let from = 0, at = 1; isCline && at <= said.length; at++) {
      if (said[at]?.message === said[from]?.message) continue;
      addFrames(said.slice(from, at), waiting, written.size > 0 && named.size === 0, found);
      from = at;
    }
    followsCline = isCline;
  }
}

export function findTextCalls(origins: readonly Origin[]): TextCalls {
  const found: TextCalls = { calls: new Map(), results: new Map(), frames: new Map() };
  const texts = origins.filter((origin) => speaks(origin, "user"));
  addFenced(origins, texts, found);
  if (found.calls.size === 0) addXml(origins, texts, found);
  return found;
}
