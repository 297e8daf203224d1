// node bench/library.mjs [--postgres] [--webhook] [--files N]. Build first.
import { runBundled } from './support/run-bundled.mjs';

await runBundled('bench/library/measure.ts', 'library');
