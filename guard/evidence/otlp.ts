import manifest from '../../package.json' with { type: 'json' };
import { counted } from '../plural.js';
import { describeAction, ownContext } from './recorded.js';
import type { Receipt } from './schemas.js';
import { scrub } from './scrub.js';

export interface CollectorOptions {
  /** The collector's OTLP/HTTP address. By default, that of the `OTEL_EXPORTER_OTLP_…` variables. */
  endpoint?: string;
  headers?: Record<string, string>;
}

export interface Collector {
  /** Queues a receipt and returns. Sending happens later, in batches, and never fails a decision. */
  emit(receipt: Receipt): void;
  /** Sends what is queued. Rejects if anything emitted since the last flush has not arrived. */
  flush(): Promise<void>;
  shutdown(): Promise<void>;
}

/** OpenTelemetry's INFO, WARN and ERROR. */
const SEVERITIES = { allow: 9, warn: 13, deny: 17 };

/** Exports receipts as OTLP logs. The SDK is loaded by this call and not before. */
export async function connectCollector({ endpoint, headers }: CollectorOptions = {}): Promise<Collector> {
  const [logs, { OTLPLogExporter }, resources] = await Promise.all([
    import('@opentelemetry/sdk-logs'),
    import('@opentelemetry/exporter-logs-otlp-http'),
    import('@opentelemetry/resources'),
  ]);
  const http = new OTLPLogExporter({ url: logsUrl(endpoint), headers });
  // The SDK drops a batch that fails, and tells nobody.
  let undelivered = 0;
  let failure: Error | undefined;
  const send = http.export.bind(http);
  http.export = (batch, done) =>
    send(batch, (result) => {
      if (result.error) failure = result.error;
      else undelivered -= batch.length;
      done(result);
    });
  const provider = new logs.LoggerProvider({
    resource: resources
      .resourceFromAttributes({ 'service.name': manifest.name, 'service.version': manifest.version })
      .merge(resources.detectResources({ detectors: [resources.envDetector] })),
    processors: [new logs.BatchLogRecordProcessor({ exporter: http, maxQueueSize: 16_384 })],
  });
  const logger = provider.getLogger(manifest.name, manifest.version);

  async function flush(): Promise<void> {
    await provider.forceFlush();
    await http.forceFlush();
    const lost = undelivered;
    undelivered = 0;
    if (lost > 0)
      throw new Error(
        `${counted(lost, 'receipt')} did not reach the collector: ${failure?.message || 'the queue was full'}`,
      );
  }

  return {
    emit(receipt) {
      undelivered++;
      logger.emit(logRecord(scrub(receipt)));
    },
    flush,
    shutdown: () => flush().finally(() => provider.shutdown()),
  };
}

/** The SDK would fall back to a collector on this machine. Evidence goes only where it was told to. */
function logsUrl(endpoint: string | undefined): string | undefined {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_LOGS_ENDPOINT } = process.env;
  const address = endpoint ?? (OTEL_EXPORTER_OTLP_LOGS_ENDPOINT || OTEL_EXPORTER_OTLP_ENDPOINT);
  if (!address) throw new Error('no collector: give an endpoint, or set OTEL_EXPORTER_OTLP_ENDPOINT');
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw new Error("the collector's endpoint is not an http or https URL");
  if (endpoint === undefined) return undefined;
  const url = new URL(endpoint);
  if (url.pathname === '/') url.pathname = '/v1/logs';
  return url.href;
}

function logRecord(receipt: Receipt) {
  const { host } = ownContext(receipt);
  const attributes = {
    'log.record.uid': receipt.receipt_id,
    'host.name': typeof host === 'string' ? host : undefined,
    'session.id': receipt.actor?.session_id,
    'gen_ai.agent.id': receipt.actor?.agent_id,
    'policy.hash': receipt.policy.content_hash,
    'policy.action': describeAction(receipt),
    'policy.decision': receipt.decision,
    'policy.rule': receipt.matched_rule,
    'policy.outcome': receipt.enforcement.outcome,
  };
  return {
    eventName: 'policy.decision',
    timestamp: new Date(receipt.timestamp),
    severityNumber: SEVERITIES[receipt.decision],
    severityText: receipt.decision,
    body: JSON.stringify(receipt),
    attributes: Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined)),
  };
}
