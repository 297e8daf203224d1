import { type ReactNode, useState } from 'react';
import { Card, cx } from '../../../ui/index.ts';

interface DailyChartProps {
  title: string;
  points: { day: string; value: number }[];
  format: (value: number) => string;
  /** The scale's top is rounded in powers of this: 1024 for bytes. */
  base?: number;
}

function dayName(day: string): string {
  return new Date(day).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

/** A round number at or above the peak, whose half is whole too. */
function scaleTop(peak: number, base: number): number {
  const unit = base ** Math.floor(Math.log(Math.max(peak, 1)) / Math.log(base));
  const step = 10 ** Math.floor(Math.log10(Math.max(peak / unit, 1))) * unit;
  return Math.max(1, Math.ceil(peak / step / 2)) * 2 * step;
}

export function DailyChart({ title, points, format, base = 10 }: DailyChartProps): ReactNode {
  const [pointed, setPointed] = useState<string | null>(null);
  const values = points.map(({ value }) => value);
  const total = values.reduce((sum, value) => sum + value, 0);
  const top = scaleTop(Math.max(...values), base);
  const shown = points.find(({ day }) => day === pointed);
  const ticks = [points[0], points[points.length >> 1], points.at(-1)];
  return (
    <Card
      title={title}
      description={
        shown
          ? `${format(shown.value)} on ${dayName(shown.day)}`
          : `${format(total)} in the last ${points.length} days`
      }
    >
      <div aria-hidden="true" className="grid grid-cols-[auto_1fr] gap-2 text-xs text-muted">
        <div className="-my-2 flex flex-col justify-between text-right tabular-nums">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{(total > 0 || value === 0) && format(value)}</span>
          ))}
        </div>
        <div
          className="relative flex h-36 border-y border-b-line-strong"
          onPointerLeave={() => setPointed(null)}
        >
          {total > 0 ? (
            <div className="absolute inset-x-0 top-1/2 border-t" />
          ) : (
            <p className="absolute inset-0 grid place-items-center text-sm">No uploads in this time</p>
          )}
          {points.map(({ day, value }) => (
            <div
              key={day}
              className={cx('relative flex flex-1 items-end px-px sm:px-0.5', day === pointed && 'bg-ink/6')}
              onPointerEnter={() => setPointed(day)}
            >
              {value > 0 && (
                <div
                  className="min-h-0.5 w-full rounded-t-xs bg-accent"
                  style={{ height: `${(value / top) * 100}%` }}
                />
              )}
            </div>
          ))}
        </div>
        <div className="col-start-2 flex justify-between">
          {ticks.map((tick) => tick && <span key={tick.day}>{dayName(tick.day)}</span>)}
        </div>
      </div>
      <ul aria-label={`${title} by day`} className="sr-only">
        {points
          .filter(({ value }) => value > 0)
          .map(({ day, value }) => (
            <li key={day}>{`${dayName(day)}: ${format(value)}`}</li>
          ))}
      </ul>
    </Card>
  );
}
