// Vite rewrites syntax for the browsers in docs/platforms.md, but adds no missing function. This finds calls of some.
import { readdirSync, readFileSync } from 'node:fs';

const TOO_NEW = [
  /\bURL\.(?:canParse|parse)\b/,
  /\bAbortSignal\.any\b/,
  /\bPromise\.(?:withResolvers|try)\b/,
  /\b(?:Object|Map)\.groupBy\b/,
  /\bArray\.fromAsync\b/,
  /\bRegExp\.escape\b/,
  /\bIntl\.DurationFormat\b/,
  /\brequestIdleCallback\b/,
  /\.(?:checkVisibility|showPopover|toBase64|toHex)\(/,
  /(?<!\bz)\.(?:union|intersection|difference|symmetricDifference|isSubsetOf|isSupersetOf|isDisjointFrom)\(/,
  /\.(?:keys|values|entries)\(\)\s*\.(?:map|filter|find|some|every|forEach|reduce|take|drop|flatMap|toArray)\(/,
];

const problems = ['web', 'sdk/src', 'src/contract']
  .flatMap((root) =>
    readdirSync(root, { recursive: true }).map((name) => `${root}/${name.replaceAll('\\', '/')}`),
  )
  .filter((path) => /\.tsx?$/.test(path) && !/\.(?:test|config)\.ts$|^sdk\/src\/server\//.test(path))
  .flatMap((path) => {
    const code = readFileSync(path, 'utf8').replace(/^\s*(?:\/\/|\/?\*).*/gm, '');
    const calls = TOO_NEW.flatMap((pattern) => pattern.exec(code)?.[0] ?? []);
    return calls.map((call) => `${path} uses ${call}, which Safari 16.4 does not have`);
  });

for (const problem of problems) console.log(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
