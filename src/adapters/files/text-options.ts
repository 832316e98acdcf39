import { type Both, both, type Side } from '../../model/sides.ts';
import type { Connection } from '../registry.ts';
import type { TextFileOptions } from './settings.ts';

/** Lays the command line's options over each side of type `files`. */
export async function withTextOptions(written: Both<Connection>, text: TextFileOptions): Promise<Both<Connection>> {
  const laid = (side: Side, options: TextFileOptions) => {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    return { ...written[side], ...(written[side].type === 'files' && Object.fromEntries(given)) };
  };
  const connections = both((side) => laid(side, text));
  if (text.header !== false) return connections;
  const headed = await (await import('./text/headed-side.ts')).headedSide(connections);
  return headed ? { ...connections, [headed]: laid(headed, { ...text, header: undefined }) } : connections;
}
