import { ArrowDownUp, LayoutGrid, List, ListFilter, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import {
  Button,
  IconButton,
  Menu,
  MenuItem,
  MenuLabel,
  SearchField,
  writePreference,
} from '../../../../ui/index.ts';
import { type Address, useAddress } from '../address.ts';
import { ACCESS_LABELS, CATEGORY_LABELS, SOURCE_LABELS } from '../labels.ts';
import { MetadataFilterDialog, pairIn } from './metadata-filter.tsx';
import { SORTS } from './sorts.ts';
import type { Listing } from './use-listing.ts';

const TYPING_PAUSE_MS = 250;

const FILTERS: { key: 'category' | 'access' | 'source'; label: string; choices: Record<string, string> }[] = [
  { key: 'category', label: 'Type', choices: CATEGORY_LABELS },
  { key: 'access', label: 'Access', choices: ACCESS_LABELS },
  { key: 'source', label: 'Source', choices: SOURCE_LABELS },
];

function Search(): ReactNode {
  const [{ q = '' }, go] = useAddress();
  const [typed, setTyped] = useState(q);
  const sent = useRef(q);
  const send = useEffectEvent((text: string) => {
    if (text === q) return;
    sent.current = text;
    go({ q: text || undefined }, { replace: q !== '' });
  });
  useEffect(() => {
    const timer = setTimeout(() => send(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  // The address also changes by links and the Back button.
  useEffect(() => {
    if (q !== sent.current) setTyped(q);
    sent.current = q;
  }, [q]);
  return (
    <SearchField
      label="Search this project"
      className="min-w-0 flex-1 max-sm:basis-full"
      value={typed}
      onChange={setTyped}
    />
  );
}

export function Toolbar({ listing }: { listing: Listing }): ReactNode {
  const [address, go] = useAddress();
  const change: typeof go = (values) => go(values, { replace: true });
  const active = FILTERS.filter(({ key, choices }) => Object.hasOwn(choices, address[key] ?? ''));
  const chips: { text: string; without: Address }[] = active.map(({ key, label, choices }) => ({
    text: `${label}: ${choices[address[key] ?? '']}`,
    without: { [key]: undefined },
  }));
  const pair = pairIn(address);
  if (pair)
    chips.push({
      text: `${pair.key} = ${pair.value}`,
      without: { metadataKey: undefined, metadataValue: undefined },
    });
  const [choosingPair, setChoosingPair] = useState(false);
  const other = listing.layout === 'list' ? 'grid' : 'list';
  return (
    <div className="space-y-2.5 border-b px-3 py-2.5 sm:px-4">
      <div className="flex flex-wrap items-center gap-2">
        <Search />
        <Menu trigger={<Button icon={ListFilter}>Filter</Button>}>
          {FILTERS.flatMap(({ key, label, choices }) => [
            <MenuLabel key={key}>{label}</MenuLabel>,
            ...Object.entries(choices).map(([value, name]) => (
              <MenuItem
                key={value}
                checked={address[key] === value}
                onSelect={() => change({ [key]: address[key] === value ? undefined : value })}
              >
                {name}
              </MenuItem>
            )),
          ])}
          <MenuLabel>Metadata</MenuLabel>
          <MenuItem checked={pair !== undefined} onSelect={() => setChoosingPair(true)}>
            Key and value…
          </MenuItem>
        </Menu>
        <Menu trigger={<Button icon={ArrowDownUp}>{SORTS[listing.sortName].label}</Button>}>
          {Object.entries(SORTS).map(([sort, { label }]) => (
            <MenuItem key={sort} checked={sort === listing.sortName} onSelect={() => change({ sort })}>
              {label}
            </MenuItem>
          ))}
        </Menu>
        <IconButton
          icon={other === 'grid' ? LayoutGrid : List}
          label={`Show as a ${other}`}
          variant="secondary"
          className="ml-auto size-9!"
          onClick={() => {
            writePreference('files-layout', other);
            change({ layout: other });
          }}
        />
      </div>
      {choosingPair && <MetadataFilterDialog onClose={() => setChoosingPair(false)} />}
      {chips.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {chips.map(({ text, without }) => (
            <button
              key={text}
              type="button"
              className="flex h-7 max-w-full pointer-coarse:h-11 items-center gap-1.5 rounded-full bg-accent-soft pr-2 pl-3 text-xs font-medium text-accent"
              onClick={() => change(without)}
            >
              <span className="sr-only">Remove the filter</span> <span className="truncate">{text}</span>
              <X className="size-3.5" aria-hidden="true" />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
