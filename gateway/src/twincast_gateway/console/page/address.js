// A conversation's address is `{workflow, session}`, or `{run}` for the one that holds that run.

export function hashOf({ run, workflow, session }) {
  const parts = run ? ["run", run] : ["w", workflow, session];
  return `#${parts.map(encodeURIComponent).join("/")}`;
}

/** Null if the page's address names nothing. */
export function currentAddress() {
  try {
    const [kind, name, session] = location.hash.slice(1).split("/").map(decodeURIComponent);
    if (kind === "run" && name) return { run: name };
    return kind === "w" && session ? { workflow: name, session } : null;
  } catch {
    return null;
  }
}

/** 32 hexadecimal digits. A page on plain http has no randomUUID. */
export function randomId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}
