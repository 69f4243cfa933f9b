// A run's record in words.

const TONES = { completed: "good", approval_required: "waiting", cancelled: "plain" };

/** The stop reason keeps its own spelling, which is the one in the manual and the logs. */
export function standing({ state, stop_reason: reason }) {
  if (reason === null) return { label: state, tone: "busy" };
  return { label: reason, tone: TONES[reason] ?? "bad" };
}

export function isSettled({ state }) {
  return state === "paused" || state === "finished";
}

export function startTime(record) {
  const start = new Date(record.started_at);
  const isToday = start.toDateString() === new Date().toDateString();
  const day = isToday ? {} : { month: "short", day: "numeric" };
  return start.toLocaleString(undefined, { ...day, hour: "numeric", minute: "2-digit" });
}

export function spending({ usage, started_at: start, finished_at: end }) {
  const tokens = usage ? usage.input_tokens + usage.output_tokens : 0;
  const seconds = end && ((Date.parse(end) - Date.parse(start)) / 1000).toFixed(1);
  return [
    counted(usage?.model_calls, "model call"),
    counted(tokens, "token"),
    end && `${seconds} s`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function counted(count, noun) {
  return count ? `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}` : "";
}
