export const SORTS = {
  newest: { label: 'Newest first', sort: 'createdAt', order: 'desc' },
  oldest: { label: 'Oldest first', sort: 'createdAt', order: 'asc' },
  name: { label: 'Name, A to Z', sort: 'name', order: 'asc' },
  'name-reversed': { label: 'Name, Z to A', sort: 'name', order: 'desc' },
  largest: { label: 'Largest first', sort: 'size', order: 'desc' },
  smallest: { label: 'Smallest first', sort: 'size', order: 'asc' },
} as const;

export type SortName = keyof typeof SORTS;
