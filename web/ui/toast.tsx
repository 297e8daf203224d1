import { X } from 'lucide-react';
import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import { IconButton } from './button.tsx';
import { errorMessage } from './request-error.ts';
import { createStore } from './store.ts';
import { STATUS_TONES, type StatusTone } from './tones.ts';

interface Notice {
  id: number;
  tone: StatusTone;
  message: string;
}

const MOST_SHOWN = 3;
const notices = createStore<Notice[]>([]);
let lastId = 0;

function show(tone: StatusTone, message: string): void {
  lastId += 1;
  const others = notices.get().filter((notice) => notice.message !== message);
  notices.set([...others, { id: lastId, tone, message }].slice(-MOST_SHOWN));
}

function dismiss(id: number): void {
  notices.set(notices.get().filter((notice) => notice.id !== id));
}

export const toast = {
  success: (message: string): void => show('success', message),
  info: (message: string): void => show('info', message),
  error: (error: unknown): void => show('danger', typeof error === 'string' ? error : errorMessage(error)),
};

function Toast({ id, tone, message }: Notice): ReactNode {
  const { icon: Icon, text } = STATUS_TONES[tone];
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (held) return;
    const timer = setTimeout(() => dismiss(id), tone === 'danger' ? 12_000 : 5000);
    return () => clearTimeout(timer);
  }, [id, tone, held]);
  return (
    <div
      className="pointer-events-auto flex max-w-md animate-rise items-center gap-2.5 rounded-xl border bg-surface py-1.5 pr-1.5 pl-3.5 shadow-float"
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
    >
      <Icon className={text} aria-hidden="true" />
      <p className="min-w-0 flex-1 py-1 wrap-anywhere">{message}</p>
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
    </div>
  );
}

export function Toaster(): ReactNode {
  const shown = useSyncExternalStore(notices.subscribe, notices.get);
  return (
    <div
      data-toasts
      aria-live="polite"
      className="pointer-events-none fixed inset-x-3 bottom-4 z-60 flex flex-col items-center gap-2"
    >
      {shown.map((notice) => (
        <Toast key={notice.id} {...notice} />
      ))}
    </div>
  );
}
