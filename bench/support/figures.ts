import { writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((left, right) => left - right);
  return sorted[Math.min(sorted.length - 1, Math.floor(fraction * sorted.length))];
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export function rounded(value: number): number {
  return value >= 100 ? Math.round(value) : Number(value.toPrecision(value >= 1 ? 3 : 2));
}

/** Prints a suite's figures, and saves them with the machine's description in bench/results/. */
export function report(suite: string, rows: Record<string, Record<string, unknown>>): void {
  const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 1024 ** 3)} GiB, Node ${process.version}`;
  console.log(`\n${suite} (${machine})`);
  console.table(rows);
  writeFileSync(`bench/results/${suite}.json`, JSON.stringify({ machine, rows }, null, 2));
}
