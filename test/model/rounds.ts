import fc from 'fast-check';
import { type Call, type Content, isFile, isOpen, namesOf, type State, type Upload } from './model.ts';

export const VISITORS = 3;

function weighted<Value>(...choices: [Value, number][]) {
  return fc.constantFrom(...choices.flatMap(([value, weight]) => Array<Value>(weight).fill(value)));
}

const wish = fc.record({
  kind: weighted<Call['kind']>(
    ['create', 5],
    ['put', 7],
    ['complete', 6],
    ['cancel', 1],
    ['delete', 2],
    ['finalize', 1],
  ),
  content: weighted<Content>(['first', 4], ['second', 4], ['malware', 1], ['program', 1], ['short', 1]),
  byVisitor: fc.boolean(),
  /** Most calls go to an upload that is ready for them, or few would ever get far. */
  isAimed: weighted([true, 4], [false, 1]),
  pick: fc.nat(1000),
});

/** Calls that are made at once. A SIGTERM comes among them; a SIGKILL, and a move of the clock, just before. */
export const round = fc.record({
  passesTime: weighted([true, 1], [false, 5]),
  signal: weighted([undefined, 38], ['SIGTERM', 1], ['SIGKILL', 1]),
  wishes: fc.array(wish, { minLength: 2, maxLength: 6 }),
});

export type Round = typeof round extends fc.Arbitrary<infer Value> ? Value : never;

const READY: Record<string, (upload: Upload) => boolean> = {
  put: isOpen,
  complete: (upload) => isOpen(upload) && upload.content !== undefined,
  cancel: isOpen,
  delete: isFile,
};

/** Turns a round's wishes into calls on the uploads that exist. */
export function callsOf({ wishes }: Round, number: number, state: State) {
  return wishes.flatMap(({ kind, content, byVisitor, isAimed, pick }, index): Call | Call[] => {
    const unfinished = Math.min(Object.keys(state.submitted).length, VISITORS - 1);
    const visitor = isAimed ? unfinished : pick % VISITORS;
    if (kind === 'finalize') return { kind, visitor };
    const ready = isAimed && kind !== 'create' ? namesOf(state, READY[kind]) : [];
    const names = ready.length > 0 ? ready : namesOf(state, () => true);
    if (kind === 'create' || names.length === 0)
      return { kind: 'create', name: `${number}-${index}`, visitor: byVisitor ? visitor : undefined };
    const name = names[pick % names.length];
    const sender = state.uploads[name].visitor;
    // A finalize that races its own submission's last file is too rare to leave to chance.
    if (kind === 'complete' && byVisitor && sender !== undefined)
      return [
        { kind, name },
        { kind: 'finalize', visitor: sender },
      ];
    return kind === 'put' ? { kind, name, content } : { kind, name };
  });
}
