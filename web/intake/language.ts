/** The language that the page is in. It can change, so call `t` while rendering and never in a constant. */
import { createElement, Fragment, type ReactNode } from 'react';
import {
  ENGLISH,
  type Language,
  matchLanguage,
  wordsIn,
} from '../../src/contract/intakes/languages/index.ts';
import type { TextKey, Values, Words } from '../../src/contract/intakes/languages/words.ts';
import type { UploadField } from '../../src/contract/intakes/parts.ts';

export let words: Words = ENGLISH;
let wanted: Language = 'en';

/** Without a language it is the browser's. If its file does not arrive, the page works on in the one that it has. */
export async function switchLanguage(language: Language | null | undefined): Promise<void> {
  const chosen = language ?? matchLanguage(navigator.languages) ?? 'en';
  wanted = chosen;
  const loaded = await wordsIn(chosen).catch(() => words);
  if (wanted === chosen) words = loaded;
}

export const t: Words['t'] = (key, ...values) => words.t(key, ...values);

/** `t` for values that are elements. */
export function rich<Key extends TextKey>(key: Key, ...[values]: Values<Key, ReactNode>): ReactNode {
  return createElement(Fragment, null, ...(words.pieces(key, values) as ReactNode[]));
}

/** Such as "images or documents". */
export function kindsOf({ allowedCategories }: UploadField): string {
  const kinds = allowedCategories.map((category) => t(`kind.${category}`));
  return kinds.length > 0 ? words.list(kinds, 'disjunction') : t('kind.any');
}

/** Arabic and Persian keyboards type digits of their own, and East Asian ones wide digits. */
export function inLatinDigits(typed: string): string {
  return typed.normalize('NFKC').replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16));
}
