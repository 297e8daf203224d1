import type { ReactNode } from 'react';
import { formatLimit, type LimitName } from '../../../../src/contract/dashboard/limit-labels.ts';
import type { Usage } from '../../../../src/contract/dashboard/usage.ts';
import { Card, Progress, plural } from '../../../ui/index.ts';

const NEARLY_FULL = 0.8;

/** This month's uploads, attempts and traffic, and the storage, each against its limit. */
export function Meters({ usage }: { usage: Usage }): ReactNode {
  const resets = `Resets on ${new Date(usage.resetsAt).toLocaleDateString('en', { month: 'long', day: 'numeric', timeZone: 'UTC' })} (UTC)`;
  const meters: { label: string; name: LimitName; used: number; note: string }[] = [
    { label: 'Uploads this month', name: 'monthlyUploads', used: usage.uploads, note: resets },
    {
      label: 'Attempts this month',
      name: 'monthlyAttempts',
      used: usage.attempts,
      note: 'Includes failed and cancelled uploads',
    },
    {
      label: 'Stored now',
      name: 'storageBytes',
      used: usage.storedBytes,
      note: `In ${plural(usage.storedFiles, 'file')}`,
    },
    {
      label: 'Traffic this month',
      name: 'monthlyTrafficBytes',
      used: usage.bytesServed,
      note:
        usage.limits.monthlyTrafficBytes === null
          ? 'Files, pictures and ZIPs served'
          : 'Downloads go on past the limit',
    },
  ];
  return (
    <div className="grid gap-4 sm:grid-cols-2 xl:grid-cols-4">
      {meters.map(({ label, name, used, note }) => {
        const limit = usage.limits[name];
        return (
          <Card key={name}>
            <h2 className="font-medium text-muted">{label}</h2>
            <p className="mt-1.5 text-muted">
              <span className="mr-1 text-2xl font-semibold tracking-tight text-ink">
                {formatLimit(name, used)}
              </span>
              {limit !== null && ` of ${formatLimit(name, limit)}`}
            </p>
            {limit !== null && (
              <div className="mt-2.5 mb-3">
                <Progress
                  label={label}
                  value={used}
                  max={limit}
                  tone={used >= limit ? 'danger' : used >= limit * NEARLY_FULL ? 'warning' : 'accent'}
                />
              </div>
            )}
            <p className="mt-1 text-xs text-muted">
              {limit !== null && used >= limit && (
                <strong className="block font-semibold text-danger">
                  Limit reached: uploads are refused.{' '}
                </strong>
              )}
              {note}
            </p>
          </Card>
        );
      })}
    </div>
  );
}
