import type { Case } from './compare.ts';

export const RELABELLED_CASES: Case[] = [];
