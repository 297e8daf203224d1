import type { Progress } from '../../app/operations/storage.ts';
import { type Bar, ProgressBars } from '../progress-bars.ts';
import { printNote } from '../terminal.ts';

const LINE_EVERY_MS = 5000;

/** Shows progress on standard error: as a bar on a terminal, and otherwise as a line every few seconds. */
export async function withProgress<Result>(work: (progress: Progress) => Promise<Result>): Promise<Result> {
  const bars = new ProgressBars(process.stderr);
  let current: { step: string; bar: Bar } | undefined;
  let printedAt = performance.now();
  try {
    return await work((step, done, total) => {
      if (current?.step !== step) {
        current?.bar.remove();
        current = { step, bar: bars.add(step) };
      }
      current.bar.update(done / total);
      if (process.stderr.isTTY || performance.now() - printedAt < LINE_EVERY_MS) return;
      printedAt = performance.now();
      printNote(`${step}: ${done} of ${total}`);
    });
  } finally {
    bars.close();
  }
}
