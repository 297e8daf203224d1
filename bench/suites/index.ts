import { cluster, workers } from './cluster.ts';
import { compare } from './compare.ts';
import { endurance } from './endurance.ts';
import { images } from './images.ts';
import { latency } from './latency.ts';
import { memory } from './memory.ts';
import { requests } from './requests.ts';
import { scale } from './scale.ts';

const SUITES: Record<string, () => Promise<void>> = {
  compare,
  latency,
  memory,
  cluster,
  workers,
  scale,
  endurance,
  images,
  requests,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : ['compare'];
const unknown = chosen.find((name) => !Object.hasOwn(SUITES, name));
if (unknown !== undefined) {
  console.error(`There is no suite "${unknown}". The suites are ${Object.keys(SUITES).join(', ')}.`);
  process.exit(1);
}
// Each server has exit handlers of its own.
process.setMaxListeners(0);
// So that the servers and their files are removed by the exit handlers.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
for (const name of chosen) await SUITES[name]();
