import { printable } from '../../model/format.ts';

export type Finding = {
  /** `warn` is worth knowing and stops no comparison. */
  readonly level: 'ok' | 'warn' | 'FAIL';
  readonly subject: string;
  readonly text: string;
};

export function findingText({ level, subject, text }: Finding): string {
  return `${level.padEnd(6)}${printable(subject)}: ${text.split('\n').map(printable).join('\n      ')}`;
}
