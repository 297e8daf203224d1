import type { ReactNode } from 'react';
import { CopyButton } from './copy.tsx';

interface CodeBlockProps {
  /** A file name, or what the text is: "Terminal", "Request body". */
  label: string;
  code: string;
  wrap?: boolean;
}

export function CodeBlock({ label, code, wrap }: CodeBlockProps): ReactNode {
  return (
    <figure className="min-w-0 overflow-hidden rounded-lg border bg-canvas">
      <figcaption className="flex items-center justify-between border-b bg-sunken py-0.5 pr-1 pl-3.5 text-xs font-medium text-muted">
        {label}
        <CopyButton value={code} />
      </figcaption>
      <pre
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        className={`max-h-96 overflow-auto p-3.5 font-mono text-xs leading-5 -outline-offset-2 ${wrap ? 'whitespace-pre-wrap wrap-anywhere' : ''}`}
      >
        <code>{code}</code>
      </pre>
    </figure>
  );
}
