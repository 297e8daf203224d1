import { apply, type Call, isProcessing, judge, namesOf, type State } from './model.ts';

export interface Answered {
  call: Call;
  outcome: string;
}

function keyOf({ uploads, submitted }: State) {
  return JSON.stringify([Object.entries(uploads).sort(([a], [b]) => a.localeCompare(b)), submitted]);
}

/**
 * Every settled state that calls made at once could have left: the calls are tried in each order, with the
 * worker's steps anywhere among them, and an order counts only if it gives the answers that the server gave.
 */
export function statesAfter(before: State[], answered: Answered[]) {
  const seen = new Set<string>();
  const settled: State[] = [];
  const explore = (state: State, left: number[]) => {
    const key = `${left} ${keyOf(state)}`;
    if (seen.has(key)) return;
    seen.add(key);
    const processing = namesOf(state, isProcessing);
    if (left.length === 0 && processing.length === 0) settled.push(state);
    for (const name of processing) {
      const next = structuredClone(state);
      judge(next.uploads[name]);
      explore(next, left);
    }
    for (const index of left) {
      const next = structuredClone(state);
      const { call, outcome } = answered[index];
      if (apply(next, call) === outcome)
        explore(
          next,
          left.filter((other) => other !== index),
        );
    }
  };
  for (const state of before) explore(state, [...answered.keys()]);
  return settled;
}
