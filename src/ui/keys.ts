type Binding = {
  readonly keys: readonly string[];
  /** The word in the footer. A binding without one is listed only in the help. */
  readonly label?: string;
  readonly help: string;
};

/** Every key of the explorer. Dispatch, the footer, the help and docs/keys.md all come from here. */
export const KEY_GROUPS = {
  Moving: {
    up: { keys: ['up', 'k'], help: 'Move up' },
    down: { keys: ['down', 'j'], help: 'Move down' },
    pageUp: { keys: ['pgup', 'ctrl+b'], help: 'Move up a page' },
    pageDown: { keys: ['pgdn', 'ctrl+f'], help: 'Move down a page' },
    top: { keys: ['g', 'home'], help: 'Go to the top' },
    bottom: { keys: ['G', 'end'], help: 'Go to the bottom' },
    previous: {
      keys: ['left', '['],
      label: 'previous',
      help: 'Show the previous column or row; in a graph, move left',
    },
    next: { keys: ['right', ']'], label: 'next', help: 'Show the next column or row; in a graph, move right' },
    open: { keys: ['enter'], label: 'open', help: 'Open, choose or confirm' },
    filter: { keys: ['/'], label: 'filter', help: 'Filter the list as you type' },
  },
  Everywhere: {
    back: { keys: ['esc'], label: 'back', help: 'Clear the filter, or go back and cancel the queries of this screen' },
    rerun: { keys: ['r'], label: 'rerun', help: 'Read the config again and rerun, or retry after an error' },
    edit: { keys: ['E'], label: 'edit config', help: "Open the config in $EDITOR, at the table's line" },
    suggest: { keys: ['u'], label: 'suggest', help: 'Suggest settings that would take harmless differences away' },
    copy: { keys: ['y'], label: 'copy', help: 'Copy what is shown or selected' },
    save: {
      keys: ['ctrl+s', 'S'],
      label: 'save',
      help: 'Review unsaved pins, waivers and suggestions, and write them',
    },
    log: { keys: ['@'], label: 'SQL', help: 'Show the SQL that was sent' },
    help: { keys: ['?'], label: 'help', help: 'Show the keys and what the verdicts mean' },
    quit: { keys: ['q'], label: 'quit', help: 'Quit; asks first if something is unsaved' },
    interrupt: { keys: ['ctrl+c'], help: 'Cancel every query and exit at once' },
    suspend: { keys: ['ctrl+z'], help: 'Suspend to the shell' },
  },
  Tables: {
    runAll: { keys: ['a'], label: 'run all', help: 'Compare all tables on a live board' },
    runTier: { keys: ['t'], label: 'run tier', help: 'Compare one tier on a live board' },
    watch: { keys: ['w'], label: 'watch', help: 'On the board, rerun the failing tables on an interval, or stop' },
    pinAll: { keys: ['p'], label: 'pin guesses', help: 'On the board, pin every guessed key that proved unique' },
    history: { keys: ['h'], label: 'saved runs', help: 'Open a saved run' },
    environment: { keys: ['e'], label: 'environment', help: 'Switch environment' },
  },
  Comparison: {
    sort: { keys: ['s'], label: 'worst first', help: 'Sort by largest damage, or back to the usual order' },
    diverging: { keys: ['d'], label: 'diverging', help: 'Show only what differs or stands out, or everything' },
    where: { keys: ['w'], label: 'where', help: 'Show where the differences lie, over time and by category' },
    unmatched: {
      keys: ['m'],
      label: 'unmatched keys',
      help: "Browse missing, phantom and duplicated keys, and the table's notes",
    },
    key: { keys: ['K'], label: 'key', help: 'Choose the key' },
    lookUp: { keys: ['f'], label: 'find key', help: 'Look up one key on both sides' },
    exact: { keys: ['x'], label: 'count exactly', help: 'Replace estimated counts with exact ones' },
    waive: { keys: ['W'], label: 'waive', help: 'Put a known difference on record' },
  },
  Lineage: {
    lineage: {
      keys: ['L'],
      label: 'lineage',
      help: 'Trace the table, or the column, upstream to where it starts to diverge',
    },
    try: { keys: ['t'], label: 'try SQL', help: "Compare the model's SQL, as it is compiled now, with the old table" },
  },
  Key: {
    toggle: { keys: ['space', '!'], label: 'toggle', help: 'Add the column to the key, or take it out' },
    pin: { keys: ['p'], label: 'pin', help: 'Pin the key and compare with it' },
  },
  Rows: {
    copyOldSql: { keys: ['o'], label: 'copy old SQL', help: 'Copy SQL that shows these rows on the old side' },
    copyNewSql: { keys: ['n'], label: 'copy new SQL', help: 'Copy SQL that shows these rows on the new side' },
    export: { keys: ['e'], label: 'export', help: 'Write all such rows to a CSV or Parquet file' },
  },
  Suggestions: {
    accept: {
      keys: ['enter'],
      label: 'accept',
      help: 'Accept it for the tables that it was found in, and compare again',
    },
    acceptEverywhere: { keys: ['a'], label: 'for all tables', help: 'Accept it for every table, in the defaults' },
    acceptForms: {
      keys: ['A'],
      label: 'accept all but ?',
      help: 'Accept all but those marked ?, as suggest --write does',
    },
  },
  Saving: {
    write: { keys: ['enter', 'y', 'ctrl+s'], label: 'write', help: 'Write the change that is shown' },
    discard: { keys: ['n'], label: 'discard', help: 'Drop the unsaved changes' },
  },
} as const satisfies Record<string, Record<string, Binding>>;

type Groups = typeof KEY_GROUPS;
export type Command = { [Group in keyof Groups]: keyof Groups[Group] }[keyof Groups];

export const BINDINGS: Readonly<Record<Command, Binding>> = Object.assign({}, ...Object.values(KEY_GROUPS));

export type Action = (() => void) | { readonly label: string; readonly run: () => void };

/** What works on a screen now, in the order that the footer lists it. */
export type Actions = { readonly [Name in Command]?: Action | false };

export type Offer = { readonly command: Command; readonly label?: string; readonly run: () => void };

/** Earlier sets win: their commands and keys hide those of later ones. */
export function offersOf(...sets: readonly Actions[]): Offer[] {
  const actions = new Map<Command, Action | false>();
  for (const [command, action] of sets.flatMap((set) => Object.entries(set) as [Command, Actions[Command]][])) {
    if (action !== undefined && !actions.has(command)) actions.set(command, action);
  }
  return [...actions].flatMap(([command, action]) => {
    if (!action) return [];
    return typeof action === 'function'
      ? { command, label: BINDINGS[command].label, run: action }
      : { command, ...action };
  });
}

/** The key to name in a hint. */
export function keyOf(command: Command): string {
  const [key = ''] = BINDINGS[command].keys;
  return { left: '←', right: '→' }[key] ?? key;
}

export function isKeyOf(command: Command, key: string): boolean {
  return BINDINGS[command].keys.includes(key);
}

export function movement(move: (by: number) => void, page: () => number): Actions {
  return {
    up: () => move(-1),
    down: () => move(1),
    pageUp: () => move(-page()),
    pageDown: () => move(page()),
    top: () => move(-Infinity),
    bottom: () => move(Infinity),
  };
}
