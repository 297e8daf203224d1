import { printable, printJson, printLine } from './terminal.ts';

function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? []).map((_, column) =>
    Math.max(...cells.map((row) => row[column]?.length ?? 0)),
  );
  for (const row of cells)
    printLine(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

/** `value` as JSON if that was asked for, and otherwise the rows in columns. */
export function printResult({ json }: { json?: boolean }, value: unknown, rows: string[][]): void {
  if (json) printJson(value);
  else printTable(rows);
}

/** As `printResult`. The JSON holds the secret, and a table is followed by a line with it. */
export function printWithSecret(
  flags: { json?: boolean },
  value: unknown,
  rows: string[][],
  { noun, secret }: { noun: string; secret: string },
): void {
  printResult(flags, value, rows);
  if (!flags.json) for (const line of ['', `The ${noun} is shown only this once: ${secret}`]) printLine(line);
}
