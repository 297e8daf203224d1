/**
 * Returns a function to call with the rows of each round of a sweep. It adds how long each row has been seen with the
 * same `state`, round after round. That is elapsed time, which setting the clock does not move.
 */
export function timeUnchanged<Row>(
  state: (row: Row) => string,
): (rows: Row[]) => (Row & { unchangedMs: number })[] {
  let firstSeen = new Map<string, number>();
  return (rows) => {
    const now = performance.now();
    const since = (row: Row): number => firstSeen.get(state(row)) ?? now;
    firstSeen = new Map(rows.map((row) => [state(row), since(row)]));
    return rows.map((row) => ({ ...row, unchangedMs: now - since(row) }));
  };
}
