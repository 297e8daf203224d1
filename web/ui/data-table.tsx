import type { MouseEvent, ReactNode } from 'react';
import { cx } from './class-names.ts';

export interface Column<T> {
  header: string;
  cell: (row: T) => ReactNode;
  /** Replaces the header's text, such as with a sort button. */
  headerCell?: ReactNode;
  sorted?: 'ascending' | 'descending';
  align?: 'right';
  hideOnPhone?: boolean;
  className?: string;
}

interface DataTableProps<T> {
  label: string;
  rows: readonly T[];
  rowKey: (row: T) => string;
  /** The first names the row. On a phone it heads a block, with the others as labelled lines below it. */
  columns: Column<T>[];
  actions?: (row: T) => ReactNode;
  /** A narrow first column, for selection. */
  leading?: { header: ReactNode; cell: (row: T) => ReactNode };
  /** A shortcut for pointers. Also put a link or button in the first cell, for keyboards. */
  onRowClick?: (row: T) => void;
}

const CELL = 'md:px-3 md:py-3 md:first:pl-5 md:last:pr-5';
const HEAD = 'px-3 py-2.5 font-medium whitespace-nowrap first:pl-5 last:pr-5';
const LABELLED =
  'max-md:order-2 max-md:flex max-md:w-full max-md:items-baseline max-md:gap-3 max-md:before:w-24 max-md:before:shrink-0 max-md:before:text-muted max-md:before:content-[attr(data-label)]';

/** React also bubbles clicks from menus and dialogs that a row renders elsewhere. */
function isOnRowItself({ target, currentTarget }: MouseEvent): boolean {
  return (
    target instanceof Element &&
    currentTarget.contains(target) &&
    !target.closest('a, button, input, label, select')
  );
}

export function DataTable<T>(props: DataTableProps<T>): ReactNode {
  const { label, rows, rowKey, columns, actions, leading, onRowClick } = props;
  return (
    <div className="relative overflow-x-auto">
      <table aria-label={label} className="w-full text-left max-md:block">
        <thead className="border-b bg-canvas text-xs text-muted max-md:hidden">
          <tr>
            {leading && <th className={cx(HEAD, 'w-px')}>{leading.header}</th>}
            {columns.map(({ header, headerCell, sorted, align }) => (
              <th key={header} scope="col" aria-sort={sorted} className={cx(HEAD, align && 'text-right')}>
                {headerCell ?? header}
              </th>
            ))}
            {actions && (
              <th scope="col" className={cx(HEAD, 'w-px')}>
                <span className="sr-only">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody className="divide-y max-md:block">
          {rows.map((row) => (
            <tr
              key={rowKey(row)}
              className={cx(
                'items-center gap-x-3 gap-y-1.5 max-md:flex max-md:flex-wrap max-md:px-4 max-md:py-3',
                onRowClick && 'cursor-pointer hover:bg-canvas',
              )}
              onClick={(event) => isOnRowItself(event) && onRowClick?.(row)}
            >
              {leading && <td className={CELL}>{leading.cell(row)}</td>}
              {columns.map((column, index) => (
                <td
                  key={column.header}
                  data-label={column.header}
                  className={cx(
                    CELL,
                    index === 0 && 'wrap-anywhere max-md:min-w-0 max-md:flex-1 md:min-w-40',
                    index > 0 && (column.hideOnPhone ? 'max-md:hidden' : LABELLED),
                    column.align && 'tabular-nums md:text-right md:whitespace-nowrap',
                    column.className,
                  )}
                >
                  <div className="min-w-0 max-md:wrap-anywhere">{column.cell(row)}</div>
                </td>
              ))}
              {actions && (
                <td className="max-md:order-1 md:pr-4 md:pl-3">
                  <div className="flex items-center justify-end gap-1">{actions(row)}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
