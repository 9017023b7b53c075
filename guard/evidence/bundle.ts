import * as v from 'valibot';
import manifest from '../../package.json' with { type: 'json' };
import { canonicalJson } from '../../vm/json.js';
import { hashJson } from './digest.js';
import { parseJson } from './json.js';
import { isSignedBy, type Keyring, type Refusal, refusal, selectKey } from './keyring.js';
import { AnyObject, Count, Hash, Label, misfit, SignatureStatus, Timestamp } from './schemas.js';
import type { SigningKey } from './sign.js';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';
const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
const PREDICATE_TYPE = 'https://hushspec.dev/attestation/policy-bundle/v0.1';

const Base64 = v.pipe(Label, v.regex(/^[A-Za-z0-9+/]*={0,2}$/, 'expected base64'));

const Bundle = v.strictObject({
  payloadType: v.literal(PAYLOAD_TYPE),
  payload: v.pipe(
    Base64,
    v.check((text) => text.length % 4 === 0, 'expected padded base64'),
  ),
  signatures: v.array(v.strictObject({ keyid: Hash, sig: Base64 })),
});

const Predicate = v.strictObject({
  bundle_version: v.literal('0.1'),
  policy: v.strictObject({
    content_hash: Hash,
    spec_version: v.string(),
    name: v.optional(Label),
    policy_version: v.optional(Count),
  }),
  chain: v.pipe(
    v.array(v.strictObject({ source: Label, content_hash: Hash, signature: v.optional(SignatureStatus) })),
    v.nonEmpty(),
  ),
  resolved: AnyObject,
  resolver: v.strictObject({ tool: Label, version: Label }),
  created_at: Timestamp,
  signature_verification: v.optional(SignatureStatus),
});

const Statement = v.strictObject({
  _type: v.literal(STATEMENT_TYPE),
  subject: v.strictTuple([
    v.strictObject({
      name: Label,
      digest: v.strictObject({ sha256: v.pipe(v.string(), v.regex(/^[0-9a-f]{64}$/)) }),
    }),
  ]),
  predicateType: v.literal(PREDICATE_TYPE),
  predicate: Predicate,
});

/** A DSSE envelope around an in-toto statement about one resolved policy. */
export type Bundle = v.InferOutput<typeof Bundle>;
export type Statement = v.InferOutput<typeof Statement>;
export type Resolution = Pick<Statement['predicate'], 'policy' | 'chain' | 'resolved'>;

export function createBundle(
  { policy, chain, resolved }: Resolution,
  key: SigningKey | undefined,
  createdAt = new Date(),
): Bundle {
  if (hashJson(resolved) !== policy.content_hash) {
    throw new Error("a bundle needs a policy whose hash is that of its RFC 8785 form, and this one's is not");
  }
  const leaf = chain.at(-1)!;
  const statement: Statement = {
    _type: STATEMENT_TYPE,
    subject: [
      {
        name: policy.name || leaf.source.split(/[/\\]/).at(-1)!,
        digest: { sha256: policy.content_hash.replace('sha256:', '') },
      },
    ],
    predicateType: PREDICATE_TYPE,
    predicate: {
      bundle_version: '0.1',
      policy: { ...policy, name: policy.name || undefined },
      chain,
      resolved,
      resolver: { tool: manifest.name, version: manifest.version },
      created_at: createdAt.toISOString(),
      signature_verification: leaf.signature,
    },
  };
  const payload = Buffer.from(canonicalJson(statement));
  return {
    payloadType: PAYLOAD_TYPE,
    payload: payload.toString('base64'),
    signatures: key ? [{ keyid: key.id, sig: key.sign(signingInput(payload)).toString('base64') }] : [],
  };
}

/** Checks a bundle's shape and nothing else. */
export function openBundle(text: string): { bundle: Bundle; statement: Statement } {
  const bundle = parseAs(Bundle, text);
  const payload = new TextDecoder('utf-8', { fatal: true }).decode(Buffer.from(bundle.payload, 'base64'));
  return { bundle, statement: parseAs(Statement, payload) };
}

/** HushSpec's four checks. The last, which compares the bundle with a policy, runs only given one, or the error that loading it gave. */
export function verifyBundle(
  text: string,
  keyring: Keyring,
  policy?: Resolution | Error,
): { valid: true; statement: Statement } | Refusal {
  let opened: ReturnType<typeof openBundle>;
  try {
    opened = openBundle(text);
  } catch (error) {
    return refusal('malformed_bundle', (error as Error).message);
  }
  const { bundle, statement } = opened;
  return (
    checkSignatures(bundle, statement.predicate.created_at, keyring) ??
    checkSubject(statement) ??
    (policy && checkPolicy(statement.predicate, policy)) ?? { valid: true, statement }
  );
}

/** DSSE's pre-authentication encoding. */
function signingInput(payload: Buffer): Buffer {
  return Buffer.concat([
    Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `),
    payload,
  ]);
}

const GRAVEST_FIRST = ['key_revoked', 'key_retired', 'dsse_signature_mismatch', 'unknown_key_id'];

/** One good signature is enough. */
function checkSignatures(
  { payload, signatures }: Bundle,
  createdAt: string,
  keyring: Keyring,
): Refusal | undefined {
  const message = signingInput(Buffer.from(payload, 'base64'));
  const refusals: Refusal[] = [];
  for (const { keyid, sig } of signatures) {
    const trusted = selectKey(keyring, keyid, createdAt);
    if ('reason' in trusted) refusals.push(trusted);
    else if (isSignedBy(trusted, message, sig, 'base64')) return undefined;
    else
      refusals.push(
        refusal('dsse_signature_mismatch', `the signature of ${keyid} does not cover this bundle`),
      );
  }
  refusals.sort((left, right) => GRAVEST_FIRST.indexOf(left.reason) - GRAVEST_FIRST.indexOf(right.reason));
  return refusals[0] ?? refusal('dsse_signature_mismatch', 'the bundle is not signed');
}

function checkSubject({ subject, predicate }: Statement): Refusal | undefined {
  const hash = hashJson(predicate.resolved);
  if (hash === predicate.policy.content_hash && hash === `sha256:${subject[0].digest.sha256}`)
    return undefined;
  return refusal(
    'subject_digest_mismatch',
    `the policy inside has ${hash}, which is not what the bundle says`,
  );
}

function checkPolicy(bundled: Resolution, actual: Resolution | Error): Refusal | undefined {
  if (actual instanceof Error) return refusal('policy_mismatch', actual.message);
  const [attested, hash] = [bundled.policy.content_hash, actual.policy.content_hash];
  if (hash !== attested) return refusal('policy_mismatch', `the bundle attests ${attested}, not ${hash}`);
  const links = ({ chain }: Resolution): string => chain.map((link) => link.content_hash).join();
  if (links(actual) === links(bundled)) return undefined;
  return refusal('policy_mismatch', 'the policy reaches the same rules through another `extends` chain');
}

function parseAs<Schema extends v.GenericSchema>(schema: Schema, text: string): v.InferOutput<Schema> {
  const value = parseJson(text);
  const fault = value === undefined ? 'it is not valid JSON' : misfit(schema, value);
  if (fault) throw new Error(fault);
  return value;
}
