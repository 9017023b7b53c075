import { byCodePoint, canonicalJson, type JsonObject } from '../../vm/json.js';
import { validate } from '../documents/schema.js';
import type { Format } from '../format.js';
import { lower } from './lower.js';
import { type Pbp, pbpSchema } from './schema.js';

export const pbp: Format<Pbp> = {
  name: 'pbp',
  dialect: { aliases: false, numbers: 'integers', jsonOnly: true },
  keys: Object.keys(pbpSchema.entries),

  read(document) {
    const resolved = validate(document, pbpSchema);
    return {
      resolved,
      // PBP hashes the document as written, with no defaults filled in.
      canonical: canonicalJson(document.value, byCodePoint),
      info: { name: resolved.id, spec_version: '0', settings: { sandbox: sandboxOf(resolved) } },
      locate: (matchedRule) => document.placeOf(matchedRule.split('.')),
    };
  },

  lower: ([{ resolved }]) => lower(resolved),
};

/** A memory cap of 0 means none, but a process cap of 0 is real. */
function sandboxOf({ files, network, process: { max_memory_mb, max_pids } = {} }: Pbp): JsonObject {
  return {
    ...files,
    network,
    ...(max_memory_mb && { max_memory_mb }),
    ...(typeof max_pids === 'number' && { max_pids }),
  };
}
