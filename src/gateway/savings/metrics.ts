import { type Histogram, type Readings, SECONDS_BOUNDS } from "./meter.ts";
import { sumsBy, type Totals } from "./tally.ts";

type Sample = readonly [labels: Readonly<Record<string, string | undefined>>, value: number, suffix?: string];

/** Counters by model. Each has one series, or one for each value of a label. */
const COUNTERS: readonly (readonly [string, string, keyof Totals | readonly [string, Record<string, keyof Totals>]])[] =
  [
    [
      "gen_ai_client_token_usage",
      "Tokens as the provider counted them",
      ["gen_ai_token_type", { input: "inputTokens", output: "outputTokens" }],
    ],
    [
      "context_ledger_cache_tokens",
      "The part of the input that touched the provider's cache",
      ["use", { read: "cacheReadTokens", write: "cacheWriteTokens" }],
    ],
    ["context_ledger_spent_dollars", "Usage at list prices", "spent"],
    [
      "context_ledger_estimated_dollars",
      "The cost with the gateway and without it. One of the two is what was spent",
      ["gateway", { with: "withGateway", without: "withoutGateway" }],
    ],
    ["context_ledger_unpriced_requests", "Answers without usage, or from a model with no known price", "unpriced"],
    ["context_ledger_cuts", "Requests that moved the cut", "cuts"],
    ["context_ledger_recalls", "Calls to ledger_recall", "recalls"],
    ["context_ledger_notes", "Answers that held a note", "notes"],
    ["context_ledger_retries", "Requests that were refused upstream and sent again", "retries"],
    [
      "context_ledger_fog_steps",
      "The agent's steps just after a cut, and elsewhere",
      ["zone", { post: "postSteps", baseline: "baselineSteps" }],
    ],
    [
      "context_ledger_fog_error_steps",
      "Those of the steps that failed",
      ["zone", { post: "postErrorSteps", baseline: "baselineErrorSteps" }],
    ],
  ];

function family(name: string, type: string, help: string, samples: readonly Sample[]): string {
  const lines = samples.map(([labels, value, suffix = ""]) => {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}=${JSON.stringify(text)}`);
    return `${name}${suffix}${pairs.length > 0 ? `{${pairs}}` : ""} ${value}\n`;
  });
  return `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join("")}`;
}

function histogram(name: string, help: string, { buckets, count, sum }: Histogram): string {
  const bounded = buckets.map((value, at): Sample => [{ le: String(SECONDS_BOUNDS[at]) }, value, "_bucket"]);
  return family(name, "histogram", help, [
    ...bounded,
    [{ le: "+Inf" }, count, "_bucket"],
    [{}, sum, "_sum"],
    [{}, count, "_count"],
  ]);
}

/** Prometheus's text format, with OpenTelemetry's names for generative AI where they fit. */
export function prometheusText({ rows, requests, duration, compaction }: Readings, heldBytes: number): string {
  const models = sumsBy("model", rows);
  const counters = COUNTERS.map(([name, help, source]) => {
    const samples = models.flatMap(([gen_ai_request_model, totals]): Sample[] =>
      typeof source === "string"
        ? [[{ gen_ai_request_model }, totals[source]]]
        : Object.entries(source[1]).map(([value, key]) => [{ gen_ai_request_model, [source[0]]: value }, totals[key]]),
    );
    return family(`${name}_total`, "counter", help, samples);
  });
  const byOutcome = [...requests].map(([key, count]): Sample => {
    const [route, status, http_response_status_code] = key.split(" ");
    return [{ route, status, http_response_status_code }, count];
  });
  return [
    family("context_ledger_requests_total", "counter", "Requests, by what became of them", byOutcome),
    ...counters,
    histogram(
      "gen_ai_client_operation_duration_seconds",
      "From a request's arrival to the end of its answer",
      duration,
    ),
    histogram("context_ledger_compaction_duration_seconds", "The gateway's own work on a request", compaction),
    family("context_ledger_in_flight_bytes", "gauge", "What the requests under way hold", [[{}, heldBytes]]),
  ].join("");
}
