import { type ReactNode, useId } from 'react';
import { useFieldError } from './form.tsx';

export interface FieldProps {
  label: string;
  /** The member of the request body, by which the enclosing Form's error finds this field. */
  name?: string;
  hint?: ReactNode;
  error?: string;
  /** A text stands in place of the word "Optional". */
  optional?: boolean | string;
  hideLabel?: boolean;
  className?: string;
}

interface ControlProps {
  id: string;
  name: string | undefined;
  'aria-invalid': true | undefined;
  'aria-describedby': string | undefined;
}

/** Separates what Field takes from what its control takes. */
export function splitFieldProps<P extends FieldProps>(props: P): [FieldProps, Omit<P, keyof FieldProps>] {
  const { label, name, hint, error, optional, hideLabel, className, ...rest } = props;
  return [{ label, name, hint, error, optional, hideLabel, className }, rest];
}

function Note({ id, error, hint }: { id: string; error?: string; hint?: ReactNode }): ReactNode {
  if (!error && !hint) return null;
  return (
    <p id={id} className={`mt-1.5 text-[0.8125rem] wrap-anywhere ${error ? 'text-danger' : 'text-muted'}`}>
      {error ? <span role="alert">{error}</span> : hint}
    </p>
  );
}

function OptionalMark({ optional }: Pick<FieldProps, 'optional'>): ReactNode {
  return (
    optional && (
      <span className="shrink-0 text-xs text-muted">{optional === true ? 'Optional' : optional}</span>
    )
  );
}

/** A label, hint and error around any one control. */
export function Field(props: FieldProps & { children: (control: ControlProps) => ReactNode }): ReactNode {
  const { label, name, hint, optional, hideLabel, className, children } = props;
  const id = useId();
  const formError = useFieldError(name);
  const error = props.error ?? formError;
  return (
    <div className={className}>
      <div className={hideLabel ? 'sr-only' : 'mb-1.5 flex items-baseline justify-between gap-2'}>
        <label htmlFor={id} dir="auto" className="min-w-0 font-medium">
          {label}
        </label>
        <OptionalMark optional={optional} />
      </div>
      {children({
        id,
        name,
        'aria-invalid': error ? true : undefined,
        'aria-describedby': error || hint ? `${id}-note` : undefined,
      })}
      <Note id={`${id}-note`} error={error} hint={hint} />
    </div>
  );
}

/** The same around a group of controls. */
export function FieldGroup(props: FieldProps & { children: ReactNode }): ReactNode {
  const id = useId();
  const formError = useFieldError(props.name);
  const error = props.error ?? formError;
  return (
    <fieldset
      className={`min-w-0 outline-none ${props.className ?? ''}`}
      tabIndex={-1}
      aria-invalid={error ? true : undefined}
      aria-describedby={error || props.hint ? id : undefined}
    >
      <legend
        className={props.hideLabel ? 'sr-only' : 'mb-2 flex w-full items-baseline justify-between gap-2'}
      >
        <bdi className="min-w-0 font-medium">{props.label}</bdi>
        <OptionalMark optional={props.optional} />
      </legend>
      {props.children}
      <Note id={id} error={error} hint={props.hint} />
    </fieldset>
  );
}
