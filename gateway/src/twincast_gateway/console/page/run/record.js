// A run's record in words.

import { language, words } from "../words/index.js";

const TONES = { completed: "good", approval_required: "waiting", cancelled: "plain" };

export function standing({ state, stop_reason: reason = null }) {
  const name = reason ?? state;
  return {
    label: words.states[name] ?? name,
    tone: reason === null ? "busy" : (TONES[reason] ?? "bad"),
  };
}

export function isSettled({ state }) {
  return state === "paused" || state === "finished";
}

export function startTime(record, withSeconds) {
  const start = new Date(record.started_at);
  const isToday = start.toDateString() === new Date().toDateString();
  const day = isToday ? {} : { month: "short", day: "numeric" };
  const time = { hour: "numeric", minute: "2-digit", second: withSeconds ? "2-digit" : undefined };
  return start.toLocaleString(language, { ...day, ...time });
}

export function spending({ usage, started_at: start, finished_at: end }) {
  const tokens = usage ? usage.input_tokens + usage.output_tokens : 0;
  const seconds = end && ((Date.parse(end) - Date.parse(start)) / 1000).toFixed(1);
  return [
    usage?.model_calls && words.modelCalls(usage.model_calls),
    tokens && words.tokens(tokens),
    end && words.seconds(seconds),
  ]
    .filter(Boolean)
    .join(" · ");
}
