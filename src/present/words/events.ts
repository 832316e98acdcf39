import type { Activity, ComparisonEvent, EventFacts } from '../../model/events.ts';
import { wordTable } from './table.ts';

const ACTIVITIES: Record<Activity, string> = {
  schemas: 'reading the schemas',
  guess_key: 'guessing a key',
  count_keys: 'counting keys',
  columns: 'comparing columns',
  checksums: 'finding the differing rows',
  join: 'joining the two sides',
  codes: 'streaming a code for each row',
  read_rows: 'reading the rows that may differ',
  large_key: 'pairing the rows of a large key',
  whole_rows: 'comparing whole rows under repeated keys',
  max_gap: 'holding every row against max_gap',
  mapping: 'mapping relabelled values',
  causes: 'looking for causes',
};

export function wordEvent(event: EventFacts): ComparisonEvent {
  if (event.type === 'query') return event;
  const { type, result, progress } = event;
  return { type, result: wordTable(result), progress: { ...progress, step: ACTIVITIES[progress.step] } };
}
