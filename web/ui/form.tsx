import { createContext, type ReactNode, use, useLayoutEffect, useRef, useState } from 'react';
import { Banner } from './banner.tsx';
import { errorMessage, fieldError } from './request-error.ts';

const FormErrorContext = createContext<unknown>(null);

export function useFieldError(name: string | undefined): string | undefined {
  const error = use(FormErrorContext);
  return name === undefined ? undefined : fieldError(error, name);
}

interface FormProps {
  onSubmit: () => void;
  /** The last attempt's error. Its details go to the fields they name; otherwise it shows as a banner. */
  error?: unknown;
  id?: string;
  className?: string;
  children: ReactNode;
}

export function Form({ onSubmit, error, id, className = 'space-y-5', children }: FormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [unclaimed, setUnclaimed] = useState<string | null>(null);

  useLayoutEffect(() => {
    const invalid = error ? form.current?.querySelector<HTMLElement>('[aria-invalid="true"]') : null;
    invalid?.focus();
    setUnclaimed(error && !invalid ? errorMessage(error) : null);
  }, [error]);

  return (
    <form
      ref={form}
      id={id}
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        // React bubbles through portals, so a dialog's form would also submit the form that opened it.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {unclaimed && (
        <div key={unclaimed} ref={reveal}>
          <Banner tone="danger">{unclaimed}</Banner>
        </div>
      )}
      <FormErrorContext value={error}>{children}</FormErrorContext>
    </form>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
