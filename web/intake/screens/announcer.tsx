import { type ReactNode, useEffect, useRef, useState } from 'react';
import { t, words } from '../language.ts';
import { explainRow } from '../visit/explanations.ts';
import type { FileRow } from '../visit/file-rows.ts';

function newsOf(row: FileRow): string | undefined {
  const { name, state } = row;
  const message = explainRow(row);
  if (message) return `${words.isolate(name)}: ${message}`;
  if (state === 'uploading') return t('spoken.uploading', { name });
  if (state === 'removing') return t('spoken.removing', { name });
  return state === 'done' ? t('spoken.ready', { name }) : undefined;
}

/** Tells a screen reader what happens to each file, leaving out the percentages. */
export function Announcer({ rows }: { rows: readonly FileRow[] }): ReactNode {
  const said = useRef(new Map<string, string | undefined>());
  const [text, setText] = useState('');
  useEffect(() => {
    const now = new Map(rows.map((row) => [row.id, newsOf(row)]));
    const fresh = [...now].filter(([key, news]) => news && said.current.get(key) !== news);
    said.current = now;
    if (fresh.length > 0 || rows.length === 0) setText(fresh.map(([, news]) => news).join(' '));
  }, [rows]);
  return (
    <p role="status" className="sr-only">
      {text}
    </p>
  );
}
