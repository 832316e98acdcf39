import { Option } from 'commander';
import type { Choice } from '../../operations/select.ts';
import { nameList, positiveInteger, seconds, size, type TableOptions } from '../options.ts';

export type RunOptions = TableOptions &
  Choice & {
    readonly concurrency?: number;
    readonly pin?: boolean;
    readonly watch?: boolean;
    readonly interval?: number;
    readonly budget?: number;
    readonly rounds?: number;
  };

const ofWatch = (flags: string, description: string, parse: (text: string) => number) =>
  new Option(flags, description).argParser(parse).implies({ watch: true });

export const runOptions = () => [
  new Option('--tier <tiers>', 'only these tiers, such as 1 or 1,2').argParser((text, earlier: number[] = []) => [
    ...earlier,
    ...nameList(text).map(positiveInteger),
  ]),
  new Option('--table <names>', 'only these tables').argParser(nameList),
  new Option('--changed-since <manifest>', 'only dbt models changed since this manifest, and those downstream'),
  new Option('--failed', 'only the tables that did not pass last time').conflicts('resume'),
  new Option('--resume', 'finish the last run that was killed or interrupted'),
  new Option('--pin', 'write every guessed key that proves unique to the config').conflicts('dryRun'),
  new Option('--concurrency <tables>', 'how many tables to compare at once (default: 4)').argParser(positiveInteger),
  new Option('--watch', 'rerun the failing tables until they pass').conflicts('dryRun'),
  ofWatch('--interval <seconds>', "the pause between a watch's rounds (default: 60)", seconds),
  ofWatch('--budget <size>', 'end a watch before it scans more than this (default: 1TB)', size),
  ofWatch('--rounds <count>', 'end a watch after this many rounds', positiveInteger),
];
