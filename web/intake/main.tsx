import { createRoot } from 'react-dom/client';
import { isUnsent } from '../../sdk/src/browser.ts';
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

createRoot(document.getElementById('root') as HTMLElement).render(<Page visit={visit} />);
void visit.load();
