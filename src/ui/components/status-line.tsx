import { Box } from 'ink';
import { formatCost } from '../../present/display/cost.ts';
import { useSession } from '../hooks/use-explorer.ts';
import { useLive } from '../hooks/use-live.ts';
import { useRoom, useWide } from '../hooks/use-room.ts';
import { currentQuestion, type Prompt } from '../store/prompt.ts';
import { tail, widthOf } from '../text/width.ts';
import { Dim, Line, Span } from './text.tsx';

export function PromptLine({ prompt }: { readonly prompt: Prompt }) {
  const { width } = useRoom();
  const { label = '', secret, suggestion } = currentQuestion(prompt) ?? {};
  const { text } = prompt;
  const typed = tail(secret ? '•'.repeat([...text].length) : text, Math.max(8, width - widthOf(label) - 3));
  return (
    <Line>
      <Span tone="accent">{label}: </Span>
      {typed}▏<Dim>{text ? '' : suggestion}</Dim>
    </Line>
  );
}

/** What has been spent so far. Where the panes have no frames, it also rules the footer off. */
export function CostLine() {
  const { width } = useRoom();
  const wide = useWide();
  const cost = useLive(useSession()?.log)?.cost;
  const spent = cost?.queries ? ` ${formatCost([cost])} ` : '';
  return (
    <Box justifyContent="flex-end">
      <Line tone="dim">{wide ? spent : `${spent}──`.padStart(width, '─')}</Line>
    </Box>
  );
}
