import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { formatBytes, QueryBoundary } from '../../../../ui/index.ts';

const MAX_BYTES = 128 * 1024;

/** UTF-16 by its mark, else UTF-8, else Latin-1. `stream` holds back a character that the range cut in two. */
function decode(bytes: Uint8Array, stream: boolean): string {
  const marked = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(marked ?? 'utf-8', { fatal: !marked }).decode(bytes, { stream });
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

export function TextPreview({ url, file }: { url: string; file: FileRecord }): ReactNode {
  const isCut = file.sizeBytes > MAX_BYTES;
  const text = useQuery({
    queryKey: ['text', url],
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
    async queryFn({ signal }) {
      const response = await fetch(url, { signal, headers: { range: `bytes=0-${MAX_BYTES - 1}` } });
      if (!response.ok) throw new Error(`The file could not be read (HTTP ${response.status}).`);
      return decode(new Uint8Array(await response.arrayBuffer()), isCut);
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
