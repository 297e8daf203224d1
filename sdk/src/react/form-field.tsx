/** An uploader as a field of a form. */
import { type CSSProperties, type ReactNode, useEffect, useRef } from 'react';
import type { Uploader, UploaderState } from './uploader.ts';

/** Out of sight without our sheet too, but there for screen readers and for the browser's own message. */
export const UNSEEN: CSSProperties = {
  position: 'absolute',
  width: 1,
  height: 1,
  padding: 0,
  border: 0,
  overflow: 'hidden',
  clipPath: 'inset(50%)',
  whiteSpace: 'nowrap',
};

export function valuesOf({ files }: UploaderState): string[] {
  return files.flatMap(({ value }) => value ?? []);
}

/** Why the form may not be sent. */
export function objectionOf(
  state: UploaderState,
  required?: boolean,
): 'busy' | 'unfinished' | 'required' | undefined {
  if (state.isBusy) return 'busy';
  if (
    state.files.some((file) => !file.isElsewhere && (file.state === 'failed' || file.state === 'interrupted'))
  )
    return 'unfinished';
  return required && valuesOf(state).length === 0 ? 'required' : undefined;
}

/** A form with `novalidate` skips our objection, and would leave without the files. Gives the function that lets go. */
export function holdWhileBusy(
  control: { form: HTMLFormElement | null; willValidate: boolean; reportValidity(): unknown },
  uploader: Uploader,
): () => void {
  const { form } = control;
  const hold = (event: Event): void => {
    if (!uploader.getState().isBusy || !control.willValidate) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    control.reportValidity();
  };
  form?.addEventListener('submit', hold, true);
  return () => form?.removeEventListener('submit', hold, true);
}

interface FormInputsProps {
  name?: string;
  required?: boolean;
  disabled?: boolean;
  uploader: Uploader;
  state: UploaderState;
}

/** For React. The element has ElementInternals instead. */
export function FormInputs({ uploader, state, name, required, disabled }: FormInputsProps): ReactNode {
  const ref = useRef<HTMLInputElement>(null);
  const objection = objectionOf(state, required);
  const message = objection ? state.wording.say(objection) : '';
  useEffect(() => ref.current?.setCustomValidity(message), [message]);
  useEffect(() => {
    const control = ref.current as HTMLInputElement;
    const { form } = control;
    const letGo = holdWhileBusy(control, uploader);
    form?.addEventListener('reset', uploader.clear);
    return () => {
      letGo();
      form?.removeEventListener('reset', uploader.clear);
    };
  }, [uploader]);
  return (
    <>
      {/* A hidden input cannot be invalid. This one has no name, so it sends nothing. */}
      <input
        ref={ref}
        type="checkbox"
        checked={false}
        onChange={() => undefined}
        required={objection === 'required'}
        disabled={disabled}
        tabIndex={-1}
        aria-hidden={!objection}
        aria-label={message}
        style={{ ...UNSEEN, bottom: 0, left: '50%' }}
      />
      {valuesOf(state).map((value) => (
        <input key={value} type="hidden" name={name} value={value} disabled={disabled} />
      ))}
    </>
  );
}
