// npm run bench [-- suite...]
import { runBundled } from './support/run-bundled.mjs';

await runBundled('bench/suites/index.ts', 'suites');
