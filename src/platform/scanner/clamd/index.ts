import { open } from 'node:fs/promises';
import type { ClamdAddress } from '../../../config/setting-readers.ts';
import { UnavailableError } from '../../failures.ts';
import { cleanVerdict, type ScanGap, type Scanner, type ScanTarget, type ScanVerdict } from '../scanner.ts';
import { ClamdClient } from './clamd-client.ts';
import { type ClamdTimeouts, DEFAULT_TIMEOUTS } from './connection.ts';
import { probeSize, reportsLimits } from './probe.ts';

export { type ClamdReport, inspectClamd } from './inspect-clamd.ts';

const CHUNK_BYTES = 256 * 1024;
/** No one sets a limit this low, so files up to here need no probe. */
const ALWAYS_SCANNED_BYTES = 1024 * 1024;
/** clamd may be restarted with other limits. */
const PROOF_LIFE_MS = 60 * 60 * 1000;
/** clamd answers OK also for what is encrypted, damaged, or packed in a way that it does not know. */
const SEEN_BY_CLAMAV: ScanGap[] = ['bytes', 'depth', 'entries', 'compression'];

async function* readChunks({ path, size }: ScanTarget): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES));
    for (let position = 0; position < size; ) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
      if (bytesRead === 0) throw new Error(`The file ends before its recorded size of ${size} bytes`);
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

function overLimit(setting: string): ScanVerdict {
  return {
    outcome: 'unscannable',
    reason: `ClamAV could not scan the whole file, which exceeds its ${setting} limit. The administrator can raise that limit in clamd.conf.`,
  };
}

export function createClamdScanner(
  address: ClamdAddress,
  timeouts: ClamdTimeouts = DEFAULT_TIMEOUTS,
): Scanner {
  const client = new ClamdClient(address, timeouts);
  let proof = { bytes: 0, lapsesAt: 0 };
  let limitsProof: { holds: Promise<boolean>; lapsesAt: number } | undefined;

  /** Without `AlertExceedsMax`, clamd answers OK for a file that it finds too large to read. */
  async function readsFilesOfSize(size: number): Promise<boolean> {
    if (size <= ALWAYS_SCANNED_BYTES || (size <= proof.bytes && performance.now() < proof.lapsesAt))
      return true;
    if ((await probeSize(client, size)).outcome === 'skipped') return false;
    proof = { bytes: size, lapsesAt: performance.now() + PROOF_LIFE_MS };
    return true;
  }

  /** The gaps that are left after clamd has answered OK. */
  async function remainingGaps(gaps: ScanGap[]): Promise<ScanGap[]> {
    const unseen = gaps.filter((gap) => !SEEN_BY_CLAMAV.includes(gap));
    if (unseen.length === gaps.length) return gaps;
    if (!limitsProof || performance.now() > limitsProof.lapsesAt) {
      // A probe that fails proves nothing, and is no reason to hold the file back.
      limitsProof = {
        holds: reportsLimits(client).catch(() => false),
        lapsesAt: performance.now() + PROOF_LIFE_MS,
      };
    }
    return (await limitsProof.holds) ? unseen : gaps;
  }

  function forgetProof(error: unknown): never {
    if (error instanceof UnavailableError) {
      proof = { bytes: 0, lapsesAt: 0 };
      limitsProof = undefined;
    }
    throw error;
  }

  return {
    name: 'clamav',
    async scan(target) {
      const result = await client.scanStream(() => readChunks(target)).catch(forgetProof);
      if (result.kind === 'limit') return overLimit(result.setting);
      if (result.kind === 'found')
        return { outcome: 'malware', reason: `ClamAV found ${result.signature} in the file.` };
      if (!(await readsFilesOfSize(target.size))) return overLimit('MaxFileSize or MaxScanSize');
      return cleanVerdict(await remainingGaps(target.gaps ?? []));
    },
    check: () => client.ping().catch(forgetProof),
    close: async () => client.close(),
  };
}
