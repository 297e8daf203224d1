import { createRoot } from 'react-dom/client';
import { isUnsent } from '../../sdk/src/browser.ts';
import { matchLanguage } from '../../src/contract/intakes/languages/index.ts';
import { reportHeight } from './frame.ts';
import { switchLanguage } from './language.ts';
import { Page } from './page.tsx';
import { atSignOfPerson, readEntryLink } from './visit/entry-link.ts';
import { Visit } from './visit/visit.ts';

const link = readEntryLink(location.hash);
const visit = new Visit(location.pathname.split('/')[2] ?? '', link);

// Another person's link differs only in its fragment, so the browser would stay on this one's page.
addEventListener(
  'hashchange',
  () => readEntryLink(location.hash)?.token !== link?.token && location.reload(),
);
if (link) atSignOfPerson(() => visit.api.reportOpened(link));

// A file that is dropped beside a field would otherwise open in place of the page.
for (const type of ['dragover', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
}
addEventListener('beforeunload', (event) => {
  const { rows, sending } = visit.state.get();
  if (sending === 'waiting' || sending === 'finalizing' || rows.some(isUnsent)) event.preventDefault();
});

function comeBack(): void {
  if (!document.hidden) visit.comeBack();
}
addEventListener('online', comeBack);
document.addEventListener('visibilitychange', comeBack);

const root = document.getElementById('root') as HTMLElement;
// The server has named the language, so its file loads while the intake does, and no English shows first.
void switchLanguage(matchLanguage([document.documentElement.lang])).then(() => {
  createRoot(root).render(<Page visit={visit} />);
  reportHeight(root);
});
void visit.load();
