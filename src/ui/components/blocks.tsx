import { Box } from 'ink';
import type { Size } from '../terminal.ts';
import { type Block, windowOf } from '../text/block.ts';
import { Row } from './row.tsx';

function BlockView({ block, width }: { readonly block: Block; readonly width: number }) {
  if ('selected' in block) return <Row line={block.selected} width={width} selected />;
  if (!('node' in block)) return <Row line={block} width={width} />;
  return (
    <Box flexDirection="column" height={block.height} overflowY="hidden" flexShrink={0}>
      <Box marginTop={-(block.skip ?? 0)} flexShrink={0}>
        {block.node}
      </Box>
    </Box>
  );
}

/** Fills `size` exactly, however much or little there is to show. */
export function Blocks({ blocks, size }: { readonly blocks: readonly Block[]; readonly size: Size }) {
  return (
    <Box flexDirection="column" height={size.height} flexShrink={0}>
      {windowOf(blocks, 0, size.height).map((block, row) => (
        <BlockView key={row} block={block} width={size.width} />
      ))}
    </Box>
  );
}
