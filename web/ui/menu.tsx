import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import { createContext, type ReactElement, type ReactNode, type RefObject, use, useRef } from 'react';
import { IconButton } from './button.tsx';
import { cx } from './class-names.ts';

const ChosenAction = createContext<RefObject<(() => void) | null>>({ current: null });

const ITEM_CLASS =
  'flex min-h-8 pointer-coarse:min-h-11 cursor-pointer items-center gap-2.5 rounded-md px-2 py-1.5 -outline-offset-2 select-none data-disabled:cursor-default data-disabled:opacity-50 data-highlighted:bg-sunken';

interface MenuProps {
  /** Names the default "…" trigger, such as "Actions for report.pdf". */
  label?: string;
  trigger?: ReactElement;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ label = 'Actions', trigger, align = 'end', children }: MenuProps): ReactNode {
  const chosen = useRef<(() => void) | null>(null);
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger ?? <IconButton icon={Ellipsis} label={label} />}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={6}
          collisionPadding={8}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) max-w-72 min-w-[max(11rem,var(--radix-dropdown-menu-trigger-width))] animate-appear overflow-y-auto rounded-xl border bg-surface p-1 shadow-float outline-none"
          // The action runs once the focus is back on the trigger, so a dialog it opens returns there too.
          onCloseAutoFocus={() => {
            if (chosen.current) queueMicrotask(chosen.current);
            chosen.current = null;
          }}
        >
          <ChosenAction value={chosen}>{children}</ChosenAction>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  icon?: LucideIcon;
  danger?: boolean;
  disabled?: boolean;
  /** Makes it one of several choices, ticked when true. */
  checked?: boolean;
  children: ReactNode;
}

export function MenuItem({
  onSelect,
  icon: Icon,
  danger,
  disabled,
  checked,
  children,
}: MenuItemProps): ReactNode {
  const chosen = use(ChosenAction);
  return (
    <Radix.Item
      disabled={disabled}
      className={cx(ITEM_CLASS, danger && 'text-danger')}
      onSelect={() => {
        chosen.current = onSelect;
      }}
      {...(checked === undefined ? {} : { role: 'menuitemradio', 'aria-checked': checked })}
    >
      {Icon && <Icon className={danger ? undefined : 'text-muted'} aria-hidden="true" />}
      <span className="min-w-0 flex-1 truncate">{children}</span>
      {checked && <Check className="text-accent" aria-hidden="true" />}
    </Radix.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Radix.Label className="truncate px-2 py-1.5 text-xs text-muted">{children}</Radix.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;
}
