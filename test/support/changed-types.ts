import type { Case } from './compare.ts';

export const CHANGED_TYPES: Case[] = [];
