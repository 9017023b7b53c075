import type { Format } from '../format.js';
import { locate } from './locate.js';
import { lower } from './lower.js';
import { HUSHSPEC_DIALECT, resolve } from './resolve.js';
import { type HushSpec, hushspecSchema } from './schema.js';
import { settingsOf } from './settings.js';

export const hushspec: Format<HushSpec> = {
  name: 'hushspec',
  dialect: HUSHSPEC_DIALECT,
  keys: Object.keys(hushspecSchema.entries),

  read(leaf, options) {
    const { canonical, chain, documents } = resolve(leaf, options);
    // Compiling what was hashed is what makes two policies with one hash into one program.
    const resolved: HushSpec = JSON.parse(canonical);
    return {
      resolved,
      canonical,
      chain,
      info: {
        name: resolved.name,
        spec_version: resolved.hushspec,
        version: resolved.metadata?.policy_version,
        settings: settingsOf(resolved),
      },
      locate: (matchedRule) => locate(documents, matchedRule),
    };
  },

  lower: ([{ resolved }]) => lower(resolved),
};
