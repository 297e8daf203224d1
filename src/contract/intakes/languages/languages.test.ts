import { describe, expect, test } from 'vitest';
import { texts as english } from './en.ts';
import { ENGLISH, LANGUAGES, matchLanguage, wordsIn } from './index.ts';
import type { TextKey, Translation } from './words.ts';

const KEYS = Object.keys(english) as TextKey[];
const namesIn = (text: string) => [...new Set(text.match(/\{[^}]*\}/g))].sort();
const formsOf = (text: Translation[TextKey]) => (typeof text === 'string' ? { other: text } : text);

describe.each(LANGUAGES.filter((language) => language !== 'en'))('%s', (language) => {
  const load = async (): Promise<Translation> => (await import(/* @vite-ignore */ `./${language}.ts`)).texts;

  test('has every text, in the order of the English', async () => {
    expect(Object.keys(await load())).toEqual(KEYS);
  });

  test('is the file that the language loads, and leaves no sentence in English', async () => {
    const texts = await load();
    expect((await wordsIn(language)).t('send.button')).toBe(texts['send.button']);
    const untranslated = KEYS.filter((key) =>
      Object.values(formsOf(texts[key])).some(
        (form) =>
          form.trim() === '' || (/\w \w/.test(form) && Object.values(formsOf(english[key])).includes(form)),
      ),
    );
    expect(untranslated).toEqual([]);
  });

  test('names the values that the English does', async () => {
    const texts = await load();
    for (const key of KEYS) {
      for (const [name, form] of Object.entries(formsOf(texts[key]))) {
        // "A minute" and Arabic's dual say their number in the word.
        const counted = (names: string[]) =>
          names.filter((value) => value !== '{count}' || !['one', 'two'].includes(name));
        expect(counted(namesIn(form)), `${key} ${name}`).toEqual(
          counted(namesIn(formsOf(english[key]).other)),
        );
      }
    }
  });

  test('has a form for every count, where it has forms', async () => {
    const rules = new Intl.PluralRules(language);
    const needed = [...new Set(Array.from({ length: 500 }, (_, at) => rules.select(at + 1)))];
    for (const [key, text] of Object.entries(await load())) {
      if (typeof text === 'string') continue;
      expect(Object.keys(text), key).toEqual(expect.arrayContaining(needed));
      expect(JSON.stringify(english[key as TextKey]), key).toMatch(/\{count\}|"other"/);
    }
  });
});

test('plurals, lists, days and sizes are written as the language does', async () => {
  const [de, ar] = [await wordsIn('de'), await wordsIn('ar')];
  expect([1, 2, 1200].map((count) => de.t('receipt.title', { count }))).toEqual([
    '1 Datei gesendet',
    '2 Dateien gesendet',
    '1.200 Dateien gesendet',
  ]);
  expect([2, 3, 11, 100].map((count) => ar.t('receipt.title', { count }))).toEqual([
    'تم إرسال ملفين',
    'تم إرسال 3 ملفات',
    'تم إرسال 11 ملفًا',
    'تم إرسال 100 ملف',
  ]);
  expect(de.list(['A', 'B', 'C'], 'disjunction')).toBe('A, B oder C');
  expect(de.day('2026-03-01')).toBe('1. März 2026');
  expect(de.size(1.5 * 1024 ** 2)).toBe('1,5\u00a0MB');
});

test('a value is never read as a text, and cannot turn the words around it', async () => {
  expect(ENGLISH.t('file.remove', { name: '{name} $& \u202ea.txt' })).toBe('Remove {name} $& a.txt');
  expect(ENGLISH.t('file.remove', { name: 'هوية.jpg' })).toBe('Remove \u2068هوية.jpg\u2069');
  expect((await wordsIn('ar')).t('file.remove', { name: 'a (1).pdf' })).toBe('إزالة \u2068a (1).pdf\u2069');
});

test.each([
  [['de-CH', 'en'], 'de'],
  [['ja', ' PT_br;q=0.8'], 'pt'],
  [['fry', 'arn', '*', ''], undefined],
])('%j is matched to %s', (tags, language) => {
  expect(matchLanguage(tags)).toBe(language);
});
