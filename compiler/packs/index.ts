import { canonicalJson, type JsonObject } from '../../vm/json.js';
import { PYYAML } from '../documents/dialects.js';
import type { Format } from '../format.js';
import { lower } from './lower.js';
import { checkPack, type Pack, packOf, pathsOf } from './pack.js';
import { packSchema } from './schema.js';
import { SETTINGS } from './schema-runtime.js';

export const hashimori: Format<Pack> = {
  name: 'hashimori',
  dialect: PYYAML,
  keys: Object.keys(packSchema.entries),
  addsUp: true,

  read(document) {
    checkPack(document);
    const canonical = canonicalJson(document.value);
    const pack = packOf(JSON.parse(canonical), document);
    const paths = pathsOf(pack.written);
    return {
      resolved: pack,
      canonical,
      info: { name: pack.written.pack?.name, spec_version: '1', settings: settingsOf(pack) },
      locate(matchedRule) {
        const path = paths.get(matchedRule);
        return path && document.placeOf(path);
      },
    };
  },

  lower: (policies) => lower(policies.map(({ resolved }) => resolved)),
};

function settingsOf({ kind, written }: Pack): JsonObject {
  const declared = Object.entries(written).filter(([key, value]) => key in SETTINGS && value !== null);
  return { pack: kind, ...Object.fromEntries(declared) } as JsonObject;
}
