import { useState } from 'react';
import { isSameValue } from '../../../src/contract/same-value.ts';
import { RequestError } from '../../ui/index.ts';
import { type Merged, mergeEdits } from './merge-edits.ts';

/** For each control that was touched: what it holds, and what was saved when the user last saw it. */
type Touched = Record<string, { seen: unknown; mine: unknown }>;

/** Names each setting for a message, such as "the name". A function words one whose value is no text for people. */
export type Labels<Draft> = Record<keyof Draft, string | ((theirs: Draft) => string)>;

export interface Edits<Saved, Draft> {
  /** What is saved, with the user's edits on top. */
  draft: Draft;
  isEdited: boolean;
  change: (changes: Partial<Draft>) => void;
  /** Calls `send`, and once more with both sides merged if somebody else's change came first. */
  save: <Result>(send: (draft: Draft, saved: Saved) => Promise<Result>) => Promise<Result>;
  /** For a form that stays open: call it when what was saved has been read back. */
  settle: () => void;
}

/** The body of a change: the members that differ, and the server's order to refuse it if one has changed there. */
export function changesTo(saved: object, wanted: object): { expected: Record<string, unknown> } {
  const before = new Map(Object.entries(saved));
  const changes = Object.entries(wanted).filter(
    ([name, value]) => value !== undefined && !isSameValue(value, before.get(name)),
  );
  const expected = changes.filter(([name]) => before.has(name)).map(([name]) => [name, before.get(name)]);
  return { ...Object.fromEntries(changes), expected: Object.fromEntries(expected) };
}

function describeClash(label: string, [theirs]: unknown[]): string {
  return typeof theirs === 'string' && /^.{1,100}$/.test(theirs) ? `${label} to “${theirs}”` : label;
}

/**
 * The state of a form that changes something which others can change too. Their changes show in it and are kept.
 * Where both changed one setting, the first save is refused with their value, and the second replaces it.
 */
export function useEdits<Saved, Draft extends object>(
  shown: Saved,
  toDraft: (saved: Saved) => Draft,
  labels: Labels<Draft>,
): Edits<Saved, Draft> {
  const [touched, setTouched] = useState<Touched>({});
  // A refusal brings news sooner than the page's own queries do.
  const [news, setNews] = useState<{ over: Saved; latest: Saved }>();
  if (news && !isSameValue(news.over, shown)) setNews(undefined);
  const saved = news?.latest ?? shown;

  const valuesOf = (version: Saved): Record<string, unknown> =>
    ({ ...toDraft(version) }) as Record<string, unknown>;
  const mergedWith = (theirs: Record<string, unknown>): [string, Merged][] =>
    Object.entries(touched).map(([name, { seen, mine }]) => [name, mergeEdits(seen, mine, theirs[name])]);
  const draftOn = (theirs: Record<string, unknown>): Draft =>
    ({
      ...theirs,
      ...Object.fromEntries(mergedWith(theirs).map(([name, { value }]) => [name, value])),
    }) as Draft;

  function draftToSend(version: Saved): Draft {
    const theirs = valuesOf(version);
    const merged = mergedWith(theirs);
    const clashing = merged.filter(([, { clashes }]) => clashes.length > 0);
    if (clashing.length === 0) return draftOn(theirs);
    setTouched((now) => ({
      ...now,
      ...Object.fromEntries(clashing.map(([name, { value }]) => [name, { seen: theirs[name], mine: value }])),
    }));
    const changes = clashing.map(([name, { clashes }]) => {
      const label: Labels<Draft>[keyof Draft] = labels[name as keyof Draft];
      return typeof label === 'string' ? describeClash(label, clashes) : label(theirs as Draft);
    });
    throw new RequestError(
      `While you were editing, somebody else changed ${new Intl.ListFormat('en').format(changes)}. Nothing was saved. Save again to replace their change with yours, or reload to keep it.`,
      409,
    );
  }

  const current = valuesOf(saved);
  const draft = draftOn(current);
  return {
    draft,
    isEdited: !isSameValue(draft, current),
    change: (changes) =>
      setTouched((before) => {
        const after = { ...before };
        for (const [name, mine] of Object.entries(changes)) {
          const earlier = before[name];
          // A clash hides their value, so it stays unseen.
          const isHidden =
            earlier && mergeEdits(earlier.seen, earlier.mine, current[name]).clashes.length > 0;
          after[name] = { mine, seen: isHidden ? earlier.seen : current[name] };
        }
        return after;
      }),
    async save(send) {
      try {
        return await send(draftToSend(saved), saved);
      } catch (error) {
        if (!(error instanceof RequestError) || error.current === null) throw error;
        const latest = { ...saved, ...error.current };
        setNews({ over: shown, latest });
        return send(draftToSend(latest), latest);
      }
    },
    settle() {
      setNews(undefined);
      // What was typed during the request stays, as an edit of what was sent.
      setTouched((now) => {
        const later = Object.entries(now).filter(
          ([name, edit]) => !isSameValue(edit.mine, touched[name]?.mine),
        );
        return Object.fromEntries(
          later.map(([name, edit]) => [name, { ...edit, seen: draft[name as keyof Draft] }]),
        );
      });
    },
  };
}
