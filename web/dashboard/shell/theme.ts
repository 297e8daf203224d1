import { useSyncExternalStore } from 'react';
import { createStore, readPreference, writePreference } from '../../ui/index.ts';

export type Theme = 'system' | 'light' | 'dark';

const saved = readPreference('theme');
const theme = createStore<Theme>(saved === 'light' || saved === 'dark' ? saved : 'system');

export function applyTheme(): void {
  document.documentElement.dataset.theme = theme.get();
}

export function chooseTheme(choice: Theme): void {
  theme.set(choice);
  writePreference('theme', choice);
  applyTheme();
}

export function useTheme(): Theme {
  return useSyncExternalStore(theme.subscribe, theme.get);
}
