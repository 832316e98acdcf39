import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo, Server } from 'node:net';

export async function listen(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

export async function shutDown(server: HttpServer) {
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}
