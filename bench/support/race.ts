import { median, rounded } from './figures.ts';
import { settle } from './processes.ts';

export interface Run {
  seconds: number;
  cpu: number;
}

export interface Race {
  unit: string;
  /** How many units a run moves. */
  amount: number;
  sides: Record<string, () => Promise<Run>>;
  /** Each row of the report compares two sides. */
  rows: Record<string, [ours: string, rival: string]>;
}

/** Each round runs every side of every race, in the opposite order to the round before. */
export async function runRaces(
  races: Race[],
  rounds: number,
): Promise<Record<string, Record<string, unknown>>> {
  const only = new RegExp(process.env.BENCH_ROWS ?? '');
  const chosen = races.map((race) => {
    const rows = Object.entries(race.rows).filter(([name]) => only.test(name));
    const sides = Object.keys(race.sides).filter((side) => rows.some(([, pair]) => pair.includes(side)));
    return { race, rows, runs: new Map(sides.map((side) => [side, [] as Run[]])) };
  });
  // Round 0 warms all sides up, and is not counted.
  for (let round = 0; round <= Number(process.env.BENCH_ROUNDS ?? rounds); round++) {
    for (const { race, runs } of chosen) {
      for (const [side, results] of round % 2 ? [...runs].reverse() : runs) {
        await settle();
        const run = await race.sides[side]();
        if (round > 0) results.push(run);
      }
    }
  }
  return Object.fromEntries(
    chosen.flatMap(({ race, rows, runs }) =>
      rows.map(([name, [ours, rival]]) => [
        name,
        compared(race, runs.get(ours) ?? [], rival, runs.get(rival) ?? []),
      ]),
    ),
  );
}

function compared(
  { unit, amount }: Race,
  ours: Run[],
  rival: string,
  theirs: Run[],
): Record<string, unknown> {
  const ratios = ours.map((run, round) => theirs[round].seconds / run.seconds);
  const rate = (runs: Run[]) => rounded(amount / median(runs.map(({ seconds }) => seconds)));
  const cpu = (runs: Run[]) => rounded(median(runs.map((run) => run.cpu)));
  return {
    ratio: rounded(median(ratios)),
    spread: `${rounded(Math.min(...ratios))}–${rounded(Math.max(...ratios))}`,
    Stowage: rate(ours),
    rival,
    theirs: rate(theirs),
    unit,
    'CPU s': cpu(ours),
    'their CPU s': cpu(theirs),
  };
}
