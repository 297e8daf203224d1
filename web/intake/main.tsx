import { createRoot } from 'react-dom/client';
import { isUnsent } from '../../sdk/src/browser.ts';
import { Page } from './page.tsx';
import { Visit } from './visit/visit.ts';

const visit = new Visit(location.pathname.split('/')[2] ?? '');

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
