import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { messageOf } from '../errors.js';
import type { AnswerOptions } from '../harnesses/answer.js';
import type { Payload } from '../harnesses/dialect.js';
import type { Guard } from '../types.js';
import { checkNotBrowser, checkToken, isLoopback, Rejection } from './access.js';
import { readBody } from './body.js';
import { metricsOf } from './metrics.js';
import { hookRefusal, type Route, routesOf } from './routes.js';

export interface ServerOptions extends AnswerOptions {
  host: string;
  port: number;
  /** Without one, any program on this machine may call. */
  token?: string;
  maxBodyBytes: number;
}

export interface Listening {
  url: string;
  /** Takes no more requests, and answers those that have begun. */
  close(): Promise<void>;
}

const REQUEST_MS = 30_000;
const SHUTDOWN_MS = 10_000;

/** Puts a guard on HTTP. */
export async function listen(guard: Guard, options: ServerOptions): Promise<Listening> {
  const onLoopback = isLoopback(options.host);
  const token = options.token ? Buffer.from(options.token) : undefined;
  if (!token && !onLoopback)
    throw new Error(`${options.host} is not a loopback address, so it needs a token`);
  const metrics = metricsOf(guard);
  const routes = routesOf(guard, metrics, options);

  function admit({ headers, method }: IncomingMessage, path: string, response: ServerResponse): Route {
    const route = routes.get(path);
    checkNotBrowser(headers, onLoopback);
    if (token && !route?.open) checkToken(headers, token);
    if (!route) throw new Rejection(404, `the endpoints are ${[...routes.keys()].join(', ')}`);
    if (method === route.method) return route;
    response.setHeader('allow', route.method);
    throw new Rejection(405, `the method must be ${route.method}`);
  }

  function send(response: ServerResponse, status: number, answer: object | string): void {
    const [type, text] =
      typeof answer === 'string'
        ? [metrics.contentType, answer]
        : ['application/json', JSON.stringify(answer)];
    if (!server.listening) response.setHeader('connection', 'close');
    if (status === 401) response.setHeader('www-authenticate', 'Bearer');
    response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(text) }).end(text);
  }

  const server = createServer({ requestTimeout: REQUEST_MS }, async (request, response) => {
    const path = request.url!.split('?', 1)[0]!;
    let body: Payload = {};
    try {
      const route = admit(request, path, response);
      if (route.method === 'POST') body = await readBody(request, options.maxBodyBytes, route.bodyOptional);
      const answer = await route.answer(body);
      // Answers to the requests that came together leave together, which spares waking the caller for each.
      await new Promise(setImmediate);
      send(response, 200, answer);
    } catch (error) {
      const status = error instanceof Rejection ? error.status : 503;
      const denial = hookRefusal(path, error, body, options);
      metrics.rejected(status);
      // A caller that looks only at `decision` is refused too.
      send(response, denial ? 200 : status, denial ?? { decision: 'deny', error: messageOf(error) });
    }
  });

  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));

  await once(server.listen(options.port, options.host), 'listening');
  const { address, family, port } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`,
    async close() {
      const deadline = setTimeout(() => server.closeAllConnections(), SHUTDOWN_MS);
      // Node closes a connection that is between requests, but waits for one that has sent none.
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
      await once(server.close(), 'close');
      clearTimeout(deadline);
    },
  };
}
