// Bundling copies other people's code into dist/, so their licences must go with it.
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|notice|copying)/i;
const RULE = '='.repeat(80);

async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder)).filter((file) => NOTICE_FILE.test(file)).sort();
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')));
  return {
    title: `${name} ${version} (${license})`,
    text:
      texts.join('\n').trim() ||
      `This package states its licence as ${license} and carries no copy of the text.`,
  };
}

/** Writes dist/licences/<part>.txt for the packages that these source files belong to. */
export async function writeLicences(part, sourceFiles) {
  const paths = sourceFiles.map((file) => file.replaceAll('\\', '/').replace(/^\0/, ''));
  const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
  const titlesByText = new Map();
  for (const { title, text } of await Promise.all([...folders].sort().map(noticeOf)))
    titlesByText.set(text, new Set(titlesByText.get(text)).add(title));
  const sections = [...titlesByText].map(([text, titles]) => [RULE, ...titles, '', text, ''].join('\n'));
  await mkdir('dist/licences', { recursive: true });
  await writeFile(`dist/licences/${part}.txt`, sections.join('\n'));
}
