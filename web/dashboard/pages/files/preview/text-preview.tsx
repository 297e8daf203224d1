import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { formatBytes, QueryBoundary } from '../../../../ui/index.ts';
import { decodeText } from '../../../decode-text.ts';

const MAX_BYTES = 128 * 1024;

export function TextPreview({ url, file }: { url: string; file: { sizeBytes: number } }): ReactNode {
  const isCut = file.sizeBytes > MAX_BYTES;
  const text = useQuery({
    queryKey: ['text', url],
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    async queryFn({ signal }) {
      const response = await fetch(url, { signal, headers: { range: `bytes=0-${MAX_BYTES - 1}` } });
      if (!response.ok) throw new Error(`The file could not be read (HTTP ${response.status}).`);
      const content = await decodeText(new Uint8Array(await response.arrayBuffer()));
      // The range may end in the middle of a character.
      return isCut ? content.replace(/\ufffd$/, '') : content;
    },
  });
  return (
    <QueryBoundary query={text}>
      {(content) => (
        <>
          <pre
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
            tabIndex={0}
            className="max-h-[58dvh] overflow-auto p-4 font-mono text-[0.8125rem] whitespace-pre-wrap -outline-offset-2 wrap-anywhere"
          >
            {content}
          </pre>
          {isCut && (
            <p className="border-t px-4 py-2 text-xs text-muted">
              Only the first {formatBytes(MAX_BYTES)} are shown.
            </p>
          )}
        </>
      )}
    </QueryBoundary>
  );
}
