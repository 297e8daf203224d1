import type { ClamdAddress } from '../../../config/setting-readers.ts';
import { ClamdClient } from './clamd-client.ts';
import { DEFAULT_TIMEOUTS } from './connection.ts';
import { type ProbeResult, probeSize } from './probe.ts';

export interface ClamdReport {
  /** Such as `ClamAV 1.4.3`. */
  version: string;
  /** When its daily signatures were published. Undefined if it has none of the official ones. */
  signaturesDate: Date | undefined;
  /** Whether it found the test file at the end of a stream of the largest size. */
  scansLargestFile: boolean;
  /** If not: a sentence that says why, and what to set. */
  problem: string | undefined;
}

function describeProblem(probe: ProbeResult, bytes: number): string | undefined {
  const mebibytes = Math.ceil(bytes / 2 ** 20);
  const advice =
    `In clamd.conf, set StreamMaxLength to at least ${mebibytes + 1}M, ` +
    `both MaxFileSize and MaxScanSize to ${4 * mebibytes}M or more, MaxFiles to 100000, and AlertExceedsMax to yes.` +
    (bytes >= 2 ** 31 ? ' ClamAV scans no file of 2 GiB or more, so lower the size limit as well.' : '');
  switch (probe.outcome) {
    case 'scanned':
      return undefined;
    case 'refused':
      return `clamd refuses a file of ${mebibytes} MiB because of its ${probe.setting} limit. ${advice}`;
    case 'skipped':
      return `clamd passes a file of ${mebibytes} MiB without scanning it. ${advice}`;
    case 'blind':
      return 'clamd does not recognize the EICAR test file, so it lacks the usual signatures. Run freshclam.';
  }
}

/** Throws `UnavailableError` if clamd cannot be reached. */
export async function inspectClamd(address: ClamdAddress, largestFileBytes: number): Promise<ClamdReport> {
  const client = new ClamdClient(address, DEFAULT_TIMEOUTS);
  await client.ping();
  // "ClamAV 1.4.3/27500/Mon Dec 21 09:30:00 2026", in clamd's local time.
  const [version = '', , date = ''] = (await client.version()).split('/');
  const published = Date.parse(date);
  const probe = await probeSize(client, largestFileBytes);
  return {
    version: version.startsWith('ClamAV') ? version : 'ClamAV (version not disclosed)',
    signaturesDate: Number.isNaN(published) ? undefined : new Date(published),
    scansLargestFile: probe.outcome === 'scanned',
    problem: describeProblem(probe, largestFileBytes),
  };
}
