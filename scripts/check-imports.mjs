// Checks that imports run one way, and that no two features query one table. The rules are explained in docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const MAY_IMPORT = {
  cli: ['app', 'features', 'platform', 'config', 'contract', 'sdk'],
  app: ['features', 'platform', 'config', 'contract'],
  features: ['platform', 'config', 'contract'],
  platform: ['config', 'contract'],
  config: ['contract'],
  contract: [],
  web: ['contract', 'sdk'],
  sdk: [],
};

/** Settings throw and name these, and they import nothing of ours. */
const OPEN_TO_CONFIG = ['src/platform/failures.ts', 'src/platform/logger.ts'];
/** React is the application's own, and sdk/bundle.mjs bundles the rest. */
const OPEN_TO_COMPONENTS = ['react', 'react-dom/client', 'thumbhash'];
const COMPONENTS = /^sdk\/src\/(?:react\/|element\.ts$)/;
const SPECIFIER = /(?:^(?:import|export)\s[^;'`]*?from\s+|^import\s+|\bimport\()'([^']+)'/gm;

const layerOf = (path) => path.split('/')[path.startsWith('src/') ? 1 : 0];
const featureOf = (path) => (layerOf(path) === 'features' ? path.split('/')[2] : undefined);

const files = ['src', 'web', 'sdk/src']
  .flatMap((root) =>
    readdirSync(root, { recursive: true }).map((name) => `${root}/${name.replaceAll('\\', '/')}`),
  )
  .filter((path) => /\.tsx?$/.test(path) && !/\.(?:test|config)\.ts$/.test(path));

/** The members of each `…Tables` interface. */
const TABLES = files
  .filter((path) => path.startsWith('src/platform/database/tables/'))
  .flatMap((path) => readFileSync(path, 'utf8').match(/^export interface \w+Tables \{.*?^\}/gms) ?? [])
  .flatMap((members) => members.match(/(?<=^ {2})\w+(?=:)/gm));
const TABLE_IN_CALL =
  /(?:selectFrom|Join|updateTable|deleteFrom|Into|\.from|\.using|\.table)\(\s*\[?\s*'(\w+)|deleteOlderThan\([^,]+,\s*'(\w+)/g;
const TABLE_IN_SQL = /\b(?:from|join|update|into)\s+"?(\w+)/gi;

function tablesQueriedIn(source) {
  const code = source.replace(/^\s*(?:\/\/|\/?\*).*$/gm, '');
  const rawSql = /\bsql[<`.]/.test(code) ? code.matchAll(TABLE_IN_SQL) : [];
  const names = [...code.matchAll(TABLE_IN_CALL), ...rawSql].map((match) => match[1] ?? match[2]);
  return names.filter((name) => TABLES.includes(name));
}

const problems = [];
/** For each table, the features that query it, each with one file that does. */
const tableUsers = new Map(TABLES.map((table) => [table, new Map()]));
const featureUses = new Map();

function checkImport(file, specifier) {
  const layer = layerOf(file);
  if (!specifier.startsWith('.')) {
    if (specifier.startsWith('node:') && ['contract', 'web'].includes(layer)) return 'must run in a browser';
    if (COMPONENTS.test(file) && OPEN_TO_COMPONENTS.includes(specifier)) return undefined;
    return layer === 'sdk' && !specifier.startsWith('node:') ? 'the SDK has no dependencies' : undefined;
  }
  const target = posix.join(posix.dirname(file), specifier);
  const isOpen = layer === 'config' && OPEN_TO_CONFIG.includes(target);
  if (layerOf(target) !== layer && !MAY_IMPORT[layer].includes(layerOf(target)) && !isOpen) {
    return `${layer} may not import ${layerOf(target)}`;
  }
  const [from, to] = [featureOf(file), featureOf(target)];
  if (to === undefined || to === from) return undefined;
  if (from) featureUses.set(from, new Set(featureUses.get(from)).add(to));
  return target === `src/features/${to}/index.ts` ? undefined : 'a feature is used only through its index.ts';
}

function findCycle(feature, trail = []) {
  if (trail.includes(feature)) return [...trail.slice(trail.indexOf(feature)), feature];
  return [...(featureUses.get(feature) ?? [])]
    .map((next) => findCycle(next, [...trail, feature]))
    .find(Boolean);
}

for (const file of files) {
  const source = readFileSync(file, 'utf8');
  for (const [, specifier] of source.matchAll(SPECIFIER)) {
    const problem = checkImport(file, specifier);
    if (problem) problems.push(`${file} imports ${specifier}: ${problem}`);
  }
  if (featureOf(file))
    for (const table of tablesQueriedIn(source)) tableUsers.get(table).set(featureOf(file), file);
  if (file.startsWith('src/') && layerOf(file) !== 'config' && source.includes('process.env')) {
    problems.push(`${file} reads the environment, which only src/config may do`);
  }
}
for (const [table, users] of tableUsers) {
  if (users.size < 2) continue;
  problems.push(
    `${[...users.values()].join(' and ')} query the table ${table}: let its feature export a function, or a query to join on`,
  );
}
const cycle = [...featureUses.keys()].map((feature) => findCycle(feature)).find(Boolean);
if (cycle) problems.push(`Features import each other in a cycle: ${cycle.join(' → ')}`);

console.log(problems.join('\n') || `Imports run one way in ${files.length} files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
