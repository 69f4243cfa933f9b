/**
 * Work: a computation that can be paused, because its input may be large.
 *
 * It is a generator that yields after each short stretch. Whoever drives it may then let other runs
 * go on, or drop it. `parsing` is such work, and `parse` does the same at once.
 */

export type Work<Value> = Generator<undefined, Value, undefined>;

/**
 * Work has used up its bound. The message names the cause and the fix.
 *
 * The bounds and their messages are the engine's, since they must also hold for a snapshot that has
 * no words for them. They end the whole run, so no model reads them.
 */
export class TooCostly extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** Does all of the work without a pause. */
export function finish<Value>(work: Work<Value>): Value {
  let next = work.next();
  while (!next.done) next = work.next();
  return next.value;
}

/** Does the work for one item after another, and lists the values. */
export function* collecting<Item, Value>(
  items: Iterable<Item>,
  workFor: (item: Item) => Work<Value>,
): Work<Value[]> {
  const values: Value[] = [];
  for (const item of items) {
    values.push(yield* workFor(item));
    yield;
  }
  return values;
}
