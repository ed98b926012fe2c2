import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { ExportName } from "../../worker/exports.ts";
import type { Question } from "../state/inputs.ts";
import { complain } from "../state/notice.ts";

const COPIED_MS = 1500;
/** Long enough for a "save as" dialogue. */
const DOWNLOAD_URL_MS = 60_000;

interface Item {
  readonly name: ExportName;
  readonly label: string;
  readonly file: string;
  /** Why there is none just now. */
  readonly lacking?: string | false;
}

function itemsFor({ conversation, settings: { mode } }: Question): Item[] {
  const isLog = !conversation.outline.isRequest;
  const asksNoModel = mode === "packet" || mode === "compact";
  return [
    { name: "packet", label: "Packet", file: "packet.txt" },
    { name: "request", label: "Compacted request", file: "request.json", lacking: isLog && "A log holds no request" },
    {
      name: "prompt",
      label: "Summary prompt",
      file: "prompt.txt",
      lacking: asksNoModel && "In augment or replace mode",
    },
    { name: "receipt", label: "Receipt", file: "receipt.json" },
    { name: "options", label: "Options", file: "context-ledger.json" },
  ];
}

function save(file: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_URL_MS);
}

function ExportItem({ name, label, file, lacking, conversation, settings }: Item & Question): VNode {
  const isCopied = useSignal(false);
  const text = (): Promise<string> => conversation.thorough.export(settings, name);
  async function copy(): Promise<void> {
    if (!isSecureContext)
      throw new Error("Browsers allow copying only over HTTPS or on localhost. Download it instead");
    await navigator.clipboard.writeText(await text());
    isCopied.value = true;
    setTimeout(() => {
      isCopied.value = false;
    }, COPIED_MS);
  }
  const download = async (): Promise<void> => save(file, await text());
  const subject = label.toLowerCase();
  return (
    <li>
      <span>
        {label}
        <small>{lacking || file}</small>
      </span>
      <button type="button" disabled={!!lacking} aria-label={`Copy ${subject}`} onClick={() => copy().catch(complain)}>
        {isCopied.value ? "Copied" : "Copy"}
      </button>
      <button
        type="button"
        disabled={!!lacking}
        aria-label={`Download ${subject}`}
        onClick={() => download().catch(complain)}
      >
        Download
      </button>
    </li>
  );
}

export function ExportMenu(asked: Question): VNode {
  return (
    <>
      <button type="button" class="primary" popovertarget="exports">
        Export
      </button>
      <ul id="exports" popover="auto">
        {itemsFor(asked).map((item) => (
          <ExportItem key={item.name} {...item} {...asked} />
        ))}
      </ul>
    </>
  );
}
