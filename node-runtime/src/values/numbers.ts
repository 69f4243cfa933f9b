/** The operations on lists of numbers whose built-in forms differ between the languages. */

/** Add from the left. */
export function total(numbers: Iterable<number>): number {
  let result = 0;
  for (const number of numbers) result += number;
  return result;
}

/** Sort by value, not as text. Items with equal numbers keep their order. */
export function ascending<Item>(items: Iterable<Item>, numberOf: (item: Item) => number): Item[] {
  return [...items].sort((left, right) => numberOf(left) - numberOf(right));
}
