import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react';
import { Spinner } from '../ui/spinner.tsx';
import { scrollToTop } from './frame.ts';
import { t, words } from './language.ts';
import { Announcer } from './screens/announcer.tsx';
import { ClosedScreen, DeadLinkScreen, UnknownScreen, UnreachableScreen } from './screens/closed-screen.tsx';
import { FormScreen } from './screens/form-screen.tsx';
import { GateScreen } from './screens/gate-screen.tsx';
import { ReceiptScreen } from './screens/receipt-screen.tsx';
import { explainError } from './visit/explanations.ts';
import { isSending } from './visit/file-rows.ts';
import type { Visit } from './visit/visit.ts';
import type { VisitState } from './visit/visit-state.ts';

const NO_ROWS: VisitState['rows'] = [];

function Screen({ visit, state }: { visit: Visit; state: VisitState }): ReactNode {
  const { screen, intake, receipt, notice, rows, leftOut = [], sentAt } = state;
  if (screen === 'unknown') return <UnknownScreen />;
  if (screen === 'unreachable')
    return <UnreachableScreen reason={explainError(state.loadError)} onRetry={() => visit.load()} />;
  if (screen === 'loading' || !intake) {
    return (
      <p aria-busy="true" className="m-auto flex items-center gap-2 py-24 text-muted">
        <Spinner />
        {t('page.loading')}
      </p>
    );
  }
  if (screen === 'dead_link') return <DeadLinkScreen intake={intake} />;
  if (screen === 'closed') return <ClosedScreen intake={intake} hasUnsentFiles={rows.length > 0} />;
  if (screen === 'gate') {
    return (
      <GateScreen
        intake={intake}
        notice={notice}
        sentAt={sentAt}
        lastCode={visit.gate.lastCode()}
        actions={visit.gate}
      />
    );
  }
  if (receipt) {
    // These were picked here after another tab had sent the rest.
    const late = rows.filter(({ file }) => file).map(({ name }) => name);
    return (
      <ReceiptScreen
        intake={intake}
        receipt={receipt}
        leftOut={[...leftOut, ...late]}
        onAnother={() => visit.leave()}
        isByLink={visit.api.link !== undefined}
      />
    );
  }
  return <FormScreen intake={intake} state={state} actions={visit} />;
}

/** A phone that locks its screen stops uploading. The browser may refuse, as it does on a low battery. */
function useAwakeScreen(isNeeded: boolean): void {
  useEffect(() => {
    const lock = isNeeded ? navigator.wakeLock?.request().catch(() => undefined) : undefined;
    return () => void lock?.then((held) => held?.release());
  }, [isNeeded]);
}

export function Page({ visit }: { visit: Visit }): ReactNode {
  const state = useSyncExternalStore(visit.state.subscribe, visit.state.get);
  const { screen, intake } = state;
  const { language, direction } = words;
  const previous = useRef(screen);
  useAwakeScreen(screen === 'form' && state.rows.some(isSending));

  useEffect(() => {
    document.title = intake?.name ?? t('page.title');
    Object.assign(document.documentElement, { lang: language, dir: direction });
  }, [intake, language, direction]);

  // A new screen is like a new page: it starts at the top, and a screen reader says where it is.
  useEffect(() => {
    if (previous.current !== 'loading') {
      scrollToTop();
      document
        .querySelector<HTMLElement>(screen === 'form' ? 'h1' : '[data-arrival]')
        ?.focus({ preventScroll: true });
    }
    previous.current = screen;
  }, [screen]);

  return (
    <>
      <Screen visit={visit} state={state} />
      <Announcer rows={screen === 'form' ? state.rows : NO_ROWS} />
    </>
  );
}
