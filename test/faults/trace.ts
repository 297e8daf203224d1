import { readFileSync } from 'node:fs';

export interface SystemCall {
  kind: 'write' | 'sync' | 'rename' | 'mkdir';
  /** What its descriptor refers to, or the name that it makes. */
  path: string;
  /** The old name, in a rename. */
  from?: string;
  text: string;
  /** Line numbers, which order the calls of all threads. */
  began: number;
  ended: number;
}

const KINDS = { write: /^p?write/, sync: /^f(data)?sync/, rename: /^(rename|link)/, mkdir: /^mkdir/ };

/** The tracer runs beside the server, which so remains the test's own child and gets its signals. */
export function tracer(output: string) {
  const calls = Object.values(KINDS).map(({ source }) => `/${source}`);
  return ['strace', '-D', '-f', '-y', '-s', '5000', '--seccomp-bpf', '-e', `trace=${calls}`, '-o', output];
}

/** The calls that succeeded. One that another thread's call interrupted is on two lines. */
export function readTrace(path: string) {
  const calls: SystemCall[] = [];
  const unfinished = new Map<string, { text: string; began: number }>();
  for (const [number, line] of readFileSync(path, 'latin1').split('\n').entries()) {
    const [, thread, rest = ''] = /^(\d+) +(.*)/s.exec(line) ?? [];
    if (rest.endsWith('<unfinished ...>')) {
      unfinished.set(thread, { text: rest, began: number });
      continue;
    }
    const { text, began } = (rest.startsWith('<...') && unfinished.get(thread)) || {
      text: rest,
      began: number,
    };
    const kind = (Object.keys(KINDS) as SystemCall['kind'][]).find((name) => KINDS[name].test(text));
    if (kind === undefined || !/\) += \d+$/.test(rest)) continue;
    const isByName = kind === 'rename' || kind === 'mkdir';
    const paths = [...text.matchAll(isByName ? /"([^"]*)"/g : /^\w+\(\d+<([^>]*)>/g)].map(
      (match) => match[1],
    );
    calls.push({ kind, path: paths.at(-1) ?? '', from: paths.at(-2), text, began, ended: number });
  }
  return calls;
}
