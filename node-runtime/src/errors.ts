/** The one exception of the API. A run that starts ends in a result instead. */

/** The run cannot start. The message names the cause and the fix. */
export class UsageError extends Error {
  override name = "UsageError";
}
