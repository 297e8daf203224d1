// Browsers that block site data throw on any use of localStorage. Preferences then last for one page.

export function readPreference(name: string): string | null {
  try {
    return localStorage.getItem(`stowage.${name}`);
  } catch {
    return null;
  }
}

export function writePreference(name: string, value: string): void {
  try {
    localStorage.setItem(`stowage.${name}`, value);
  } catch {
    return;
  }
}

export function preferenceNames(): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith('stowage.') ? key.slice('stowage.'.length) : [],
    );
  } catch {
    return [];
  }
}
