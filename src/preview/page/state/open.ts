import { batch, signal } from "@preact/signals";
import { type Remote, releaseProxy, wrap } from "comlink";
import { CONVERSATION_PATH, ENCODING_PATH, LAUNCH_PATH, type Launch, type PlainOptions } from "../../settings.ts";
import type { Open } from "../../worker/main.ts";
import type { Source } from "../../worker/session.ts";
import { type Conversation, question, shownSummary, target, view, WHOLE_VIEW } from "./inputs.ts";
import { complain, problem } from "./notice.ts";

/** The name of what is being read. */
export const opening = signal<string>();
export const isDragging = signal(false);

let launchOptions: PlainOptions = {};
let latestAttempt = 0;

function startWorker(): Remote<Open> {
  const worker = new Worker(new URL("../../worker/main.ts", import.meta.url), { type: "module" });
  worker.addEventListener("error", () => complain("The page's worker stopped. Reload the page to go on"));
  return wrap<Open>(worker);
}

const [openQuick, openThorough] = [startWorker(), startWorker()];

function close({ quick, thorough }: Conversation): void {
  quick[releaseProxy]();
  thorough[releaseProxy]();
}

function show(conversation: Conversation): void {
  const { policy } = conversation.defaults;
  const cut = conversation.outline.cuts.at(-1) ?? 0;
  const previous = question.value?.conversation;
  batch(() => {
    problem.value = undefined;
    target.value = undefined;
    shownSummary.value = undefined;
    view.value = WHOLE_VIEW;
    question.value = { conversation, settings: { options: { policy, ...launchOptions }, mode: "packet", cut } };
  });
  document.title = `${conversation.name} · ContextLedger preview`;
  // Calls are answered in order, so after these none is left waiting on a closed port.
  if (previous) Promise.all([previous.quick.defaults(), previous.thorough.defaults()]).then(() => close(previous));
}

/** Whatever is open stays open unless this can be read. */
export async function openSource(name: string, source: Source): Promise<void> {
  const attempt = ++latestAttempt;
  opening.value = name;
  try {
    const encoding = launchOptions.tokenizer && new URL(ENCODING_PATH, location.href).href;
    const [quick, thorough] = await Promise.all([openQuick(source, encoding), openThorough(source, encoding)]);
    const [defaults, outline] = await Promise.all([quick.defaults(), thorough.outline()]);
    const conversation = { name, outline, defaults, quick, thorough };
    if (attempt === latestAttempt) show(conversation);
    else close(conversation);
  } catch (error) {
    if (attempt === latestAttempt) complain(error, name);
  }
  if (attempt === latestAttempt) opening.value = undefined;
}

export function openSample(): Promise<void> {
  return openSource("Sample", "sample");
}

/** Takes up the file and the options of the `preview` command. Any other host has none to give. */
export async function openLaunch(): Promise<void> {
  const { fileName, options = {} }: Launch = await fetch(LAUNCH_PATH)
    .then((response) => response.json())
    .catch(() => ({}));
  launchOptions = options;
  if (fileName === undefined) return;
  opening.value = fileName;
  try {
    await openSource(fileName, await (await fetch(CONVERSATION_PATH)).blob());
  } catch (error) {
    opening.value = undefined;
    complain(error, fileName);
  }
}

function openTransfer(transfer: DataTransfer | null): void {
  const [file, text] = [transfer?.files[0], transfer?.getData("text/plain")];
  if (file) openSource(file.name, file);
  else if (text) openSource("Pasted text", new Blob([text]));
}

/** A file can be dropped, and a file or text pasted, anywhere on the page. */
export function listenForInput(): void {
  const holdsFile = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  document.addEventListener("paste", (event) => {
    if (!(event.target instanceof Element && event.target.matches("input[type=search], input[type=text]"))) {
      openTransfer(event.clipboardData);
    }
  });
  document.addEventListener("dragover", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    isDragging.value = true;
  });
  document.addEventListener("dragleave", (event) => {
    if (event.relatedTarget === null) isDragging.value = false;
  });
  document.addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    isDragging.value = false;
    openTransfer(event.dataTransfer);
  });
}
