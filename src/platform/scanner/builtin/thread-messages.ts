import type { ScanTarget, ScanVerdict } from '../scanner.ts';

export interface ScanRequest {
  id: number;
  target: ScanTarget;
}

export type ThreadMessage =
  | { kind: 'ready' }
  /** A long scan says so now and then, which tells it from a stuck one. */
  | { kind: 'progress'; id: number }
  | { kind: 'verdict'; id: number; verdict: ScanVerdict }
  | { kind: 'error'; id: number; message: string; code: string | undefined };
