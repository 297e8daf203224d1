import { printable } from './terminal.ts';

const WIDTH = 20;
const REDRAW_MS = 100;
const NO_WRAP = '\x1b[?7l';
const WRAP = '\x1b[?7h';

export interface Bar {
  update(fraction: number, status?: string): void;
  remove(): void;
}

interface Row {
  label: string;
  fraction: number;
  status?: string;
}

function render({ label, fraction, status }: Row): string {
  const bar = '█'.repeat(Math.floor(fraction * WIDTH)).padEnd(WIDTH, '░');
  return `${bar} ${(status ?? `${Math.floor(fraction * 100)}%`).padEnd(8)} ${printable(label)}\n`;
}

/** One line for each transfer under way, below the ordinary output. Draws nothing unless it has a terminal. */
export class ProgressBars {
  readonly #out: NodeJS.WriteStream;
  readonly #rows = new Set<Row>();
  readonly #timer: NodeJS.Timeout | undefined;
  #drawn = 0;

  constructor(out: NodeJS.WriteStream) {
    this.#out = out;
    if (out.isTTY) this.#timer = setInterval(() => this.#draw(), REDRAW_MS).unref();
  }

  add(label: string): Bar {
    const row: Row = { label, fraction: 0 };
    this.#rows.add(row);
    this.#draw();
    return {
      update: (fraction, status) => Object.assign(row, { fraction, status }),
      remove: () => this.#rows.delete(row),
    };
  }

  /** Prints without tearing the bars. */
  above(print: () => void): void {
    this.#erase();
    print();
    this.#draw();
  }

  close(): void {
    clearInterval(this.#timer);
    this.#erase();
  }

  #erase(): void {
    if (this.#drawn > 0) this.#out.write(`\x1b[${this.#drawn}A\r\x1b[J`);
    this.#drawn = 0;
  }

  #draw(): void {
    if (!this.#timer) return;
    this.#erase();
    const rows = [...this.#rows].slice(0, (this.#out.rows || 24) - 1);
    // With wrapping off, a long or wide name is cut by the terminal and the line count stays true.
    if (rows.length > 0) this.#out.write(NO_WRAP + rows.map(render).join('') + WRAP);
    this.#drawn = rows.length;
  }
}
