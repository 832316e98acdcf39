import { homedir } from 'node:os';

/** With a leading ~ spelled out. */
export const fromHome = (path: string): string => path.replace(/^~(?=$|[/\\])/, homedir);
