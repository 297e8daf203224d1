import { existsSync } from 'node:fs';
import { findProgram } from './services/programs.ts';

const NEEDS = [
  { programs: ['postgres', 'minio', 'clamd'], tests: 'the tests on PostgreSQL, S3 and ClamAV' },
  { programs: ['chromium', 'chromium-headless-shell'], tests: 'the browser tests' },
  { programs: ['nginx'], tests: 'the proxy tests' },
  { programs: ['ffmpeg', 'exiftool', 'heif-enc'], tests: 'the tests of videos, HEIC and locations' },
  { programs: ['strace'], tests: 'the system-call traces' },
];

/** Says plainly, after the run, which tests this machine could not run. */
export default function announceSkips() {
  const notes = NEEDS.flatMap(({ programs, tests }) => {
    const missing = programs.filter((program) => findProgram(program) === undefined);
    return missing.length > 0 ? [`Skipped ${tests}: ${missing.join(', ')} not found on PATH.`] : [];
  });
  if (!process.env.STOWAGE_SAMPLES_DIR)
    notes.push('Skipped the real sample files: STOWAGE_SAMPLES_DIR is not set.');
  if (!process.env.STOWAGE_CURRENT_NODE)
    notes.push('Skipped Node 24, and installing from a git URL: STOWAGE_CURRENT_NODE is not set.');
  if (!existsSync('examples/nextjs/node_modules/next'))
    notes.push('Skipped the Next.js example: run `npm ci --prefix examples/nextjs` first.');
  return () => {
    for (const note of notes) console.log(note);
  };
}
