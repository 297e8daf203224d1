import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DeliveryAttempt, HeaderValues } from '../../../../src/contract/dashboard/webhooks.ts';
import { Badge, CodeBlock, formatCount, formatDateTime } from '../../../ui/index.ts';

function headOf(firstLine: string, headers: HeaderValues): string {
  return [firstLine, ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`)].join('\n');
}

export function AttemptDetails({ attempt, open }: { attempt: DeliveryAttempt; open: boolean }): ReactNode {
  const { number, startedAt, durationMs, succeeded, request, response, error } = attempt;
  return (
    <details open={open} className="group rounded-xl border">
      <summary className="flex cursor-pointer list-none flex-wrap items-center gap-x-2.5 gap-y-1 rounded-xl px-3.5 py-3">
        <ChevronRight className="text-muted group-open:rotate-90" aria-hidden="true" />
        <span className="font-medium">Attempt {number}</span>
        <Badge tone={succeeded ? 'success' : 'danger'}>{response?.status ?? 'No response'}</Badge>
        <span className="text-[0.8125rem] text-muted sm:ml-auto">
          {formatDateTime(startedAt)} · {formatCount(durationMs)} ms
        </span>
      </summary>
      <div className="space-y-3 border-t p-3.5">
        {error && <p className="text-danger wrap-anywhere">{error}</p>}
        <CodeBlock wrap label="Request" code={headOf(`POST ${request.url}`, request.headers)} />
        <CodeBlock
          wrap
          label="Request body, indented"
          code={JSON.stringify(JSON.parse(request.body), null, 2)}
        />
        {response && (
          <CodeBlock wrap label="Response" code={headOf(`HTTP ${response.status}`, response.headers)} />
        )}
        {response?.body && (
          <CodeBlock
            wrap
            label={response.truncated ? 'Response body, cut short' : 'Response body'}
            code={response.body}
          />
        )}
      </div>
    </details>
  );
}
