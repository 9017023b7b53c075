import type { IncomingMessage } from 'node:http';
import { isObject } from '../../vm/json.js';
import { attempt } from '../errors.js';
import type { Payload } from '../harnesses/dialect.js';
import { Rejection } from './access.js';

const decoder = new TextDecoder('utf-8', { fatal: true });

/** Reads one JSON object. Past the limit the rest is thrown away, so that the sender still hears why. */
export function readBody(request: IncomingMessage, maxBytes: number, optional = false): Promise<Payload> {
  return new Promise((resolve, reject) => {
    const tooLarge = (): void =>
      reject(new Rejection(413, `the body is larger than the limit of ${maxBytes} bytes`));
    if (Number(request.headers['content-length']) > maxBytes) return tooLarge();
    const chunks: Buffer[] = [];
    let length = 0;
    request.on('error', reject);
    request.on('data', (chunk: Buffer) => {
      length += chunk.length;
      if (length <= maxBytes) chunks.push(chunk);
      else if (length - chunk.length <= maxBytes) tooLarge();
    });
    request.on('end', () => {
      if (optional && length === 0) return resolve({});
      // The parser's own message would quote the body, which may hold a secret.
      const body = attempt(() =>
        JSON.parse(decoder.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks))),
      );
      if (isObject(body)) resolve(body);
      else reject(new Rejection(400, 'the body is not one JSON object in UTF-8'));
    });
  });
}
