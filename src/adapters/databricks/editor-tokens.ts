// Tokens from the metadata service that the Databricks extension for VS Code runs for its terminals.
import { Problem } from '../../model/errors.ts';
import { askFor } from './token-request.ts';
import type { Token } from './tokens.ts';

export async function metadataServiceToken(url: URL, address: string): Promise<Token> {
  const service = URL.canParse(address) ? new URL(address) : undefined;
  if (service?.hostname !== 'localhost' && service?.hostname !== '127.0.0.1') {
    throw new Problem('input', 'DATABRICKS_METADATA_SERVICE_URL must be an address on localhost.');
  }
  return askFor({
    address: service.href,
    headers: { 'X-Databricks-Metadata-Version': '1', 'X-Databricks-Host': url.origin },
    // Its path is all that guards it.
    secret: service.pathname.slice(1) || address,
    advice: 'Sign in to this workspace in the editor, and open a new terminal.',
  });
}
