import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
import { formatBytes, QueryBoundary } from '../../../../ui/index.ts';

const MAX_BYTES = 128 * 1024;

/** The encodings that text files come in: the detector's name for each, and the browser's. */
const ENCODINGS: Record<string, string> = {
  'utf-8': 'utf-8',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'utf-16': 'utf-16',
  'utf-8-sig': 'utf-8',
  cp932: 'shift_jis',
  euc_jis_2004: 'euc-jp',
  gb18030: 'gb18030',
  big5hkscs: 'big5',
  cp949: 'euc-kr',
  cp874: 'windows-874',
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((last) => [`cp125${last}`, `windows-125${last}`])),
};

async function decode(bytes: Uint8Array): Promise<string> {
  // Its language models are large, so it loads with the first text that is previewed.
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: Object.keys(ENCODINGS),
    compatNames: false,
  });
  return legacyHookDecode(bytes, ENCODINGS[String(encoding)]);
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
      const content = await decode(new Uint8Array(await response.arrayBuffer()));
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
