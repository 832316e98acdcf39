import type { Explorer } from '../state/explorer.ts';
import type { Screen } from '../state/screen.ts';
import { MenuScreen } from './menu.ts';

/** Shown where there is no config. Choosing ends the explorer, so that the chosen command has the terminal. */
export function welcomeScreen(explorer: Explorer, onChoice: (command: 'demo' | 'init') => void): Screen {
  const choice = (name: 'demo' | 'init', detail: string) => ({
    name,
    detail,
    choose() {
      onChoice(name);
      explorer.end('quit');
    },
  });
  return new MenuScreen(explorer, {
    crumb: 'welcome',
    text: 'There is no driftscope.yml here or in a folder above.\nTo compare two files or folders without one, run: driftscope OLD NEW',
    choices: [
      choice('demo', 'Explore a generated migration'),
      choice('init', 'Connect your two sides and write a driftscope.yml'),
    ],
  });
}
