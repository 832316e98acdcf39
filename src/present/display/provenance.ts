// What was compared, when, and under which config.
import type { Report } from '../../model/result.ts';
import { code, type Sentence } from './sentence.ts';
import { momentText } from './time.ts';

function period({ started_at, finished_at = started_at }: Report): string {
  const [start, end] = [momentText(started_at), momentText(finished_at)];
  return start === end ? start : `${start} to ${end}`;
}

function configRemark({ config }: Report): Sentence {
  if (config === undefined) return ['Config: not recorded'];
  return config ? ['Config: ', code(config.file), ', SHA-256 ', code(config.sha256)] : ['Config: none'];
}

export function provenance(report: Report): Sentence[] {
  const { sides, environment, driftscope_version: version } = report;
  const place = environment ? [' · environment ', code(environment)] : [];
  return [
    ['Old: ', code(sides.old), ' · new: ', code(sides.new), ...place],
    [`${period(report)} · driftscope ${version ?? 'version not recorded'}`],
    configRemark(report),
  ];
}
