export const EXIT = { ok: 0, differs: 1, unfinished: 2, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
