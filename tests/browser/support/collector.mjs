// A collector of OTLP, which also answers as W&B Weave does. `make test-traces` holds it to Weave's SDK.
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';

export const WEAVE_KEY = 'plover-shingle-4417';
export const PROJECT = 'ada/shop';

/** A protobuf message as a function from a field's number to its values. */
function fieldsOf(bytes = Buffer.alloc(0)) {
  const fields = [];
  let at = 0;
  const varint = () => (bytes[at++] & 128 ? (bytes[at - 1] & 127) + 128 * varint() : bytes[at - 1]);
  const take = (length) => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  while (at < bytes.length) {
    const key = varint();
    fields.push([key >> 3, { 0: varint, 1: () => take(8), 2: () => take(varint()) }[key & 7]()]);
  }
  return (number) => fields.filter(([own]) => own === number).map(([, value]) => value);
}

function attributesOf(pairs) {
  const scalar = (any) => any(1)[0]?.toString() ?? any(3)[0] ?? any(4)[0].readDoubleLE();
  return Object.fromEntries(pairs.map(fieldsOf).map((pair) => [String(pair(1)[0]), scalar(fieldsOf(pair(2)[0]))]));
}

function spansOf(body) {
  const group = fieldsOf(fieldsOf(body)(1)[0]);
  const resource = attributesOf(fieldsOf(group(1)[0])(1));
  return fieldsOf(group(2)[0])(2)
    .map(fieldsOf)
    .map((span) => ({
      resource,
      trace: span(1)[0].toString('hex'),
      id: span(2)[0].toString('hex'),
      parent: span(4)[0]?.toString('hex') ?? null,
      name: String(span(5)[0]),
      start: Number(span(7)[0].readBigUInt64LE() / 1_000_000n),
      attributes: attributesOf(span(9)),
    }));
}

function callOf(span) {
  const attributes = {};
  for (const [key, value] of Object.entries(span.attributes)) {
    const path = key.split('.');
    const last = path.pop();
    path.reduce((object, name) => Object.assign(object, { [name]: object[name] ?? {} })[name], attributes)[last] =
      value;
  }
  return {
    id: span.id,
    project_id: `${span.resource['wandb.entity']}/${span.resource['wandb.project']}`,
    op_name: span.name,
    trace_id: span.trace,
    parent_id: span.parent,
    started_at: new Date(span.start).toISOString(),
    inputs: { 'input.value': span.attributes['input.value'] },
    attributes: { ...attributes.wandb?.attributes, otel_span: { attributes } },
  };
}

function select(spans, { project_id, filter, query, limit }) {
  const [{ $getField }, { $literal }] = query.$expr.$eq;
  const calls = spans.map(callOf).filter((call) => call.project_id === project_id);
  // The span is kept in a column that no query sees.
  if ($getField.includes('otel_span')) return [];
  return calls
    .filter((call) => !(filter.trace_roots_only && call.parent_id))
    .filter((call) => $getField.split('.').reduce((object, name) => object?.[name], call) === $literal)
    .reverse()
    .slice(0, limit);
}

const REJECTION = { partial_success: { rejected_spans: 2, error_message: '' } };
const REJECTS_TWO = Buffer.from([0x0a, 2, 0x08, 2]);

/** While `isHanging`, it takes requests and never answers. While it `rejects`, it says so of two spans. */
export async function collector(t) {
  const state = { requests: [], spans: [], feedback: [], isHanging: false };
  const basic = `Basic ${Buffer.from(`api:${WEAVE_KEY}`).toString('base64')}`;

  function answer({ url, headers }, body) {
    const isExport = url.endsWith('/v1/traces');
    const isAllowed = isExport ? headers['wandb-api-key'] === WEAVE_KEY : headers.authorization === basic;
    if (url !== '/v1/traces' && !isAllowed) return [401];
    if (headers['content-type'] !== (isExport ? 'application/x-protobuf' : 'application/json')) return [415];
    if (url === '/v1/traces' || url === '/otel/v1/traces') state.spans.push(...spansOf(body));
    else if (url === '/feedback/create') state.feedback.push(JSON.parse(body));
    else if (url !== '/calls/stream_query') return [404];
    else
      return [
        200,
        select(state.spans, JSON.parse(body))
          .map((call) => `${JSON.stringify(call)}\n`)
          .join(''),
      ];
    if (isExport && state.rejects) return [200, url === '/v1/traces' ? REJECTS_TWO : JSON.stringify(REJECTION)];
    return [200, isExport ? '' : '{}'];
  }

  const server = http.createServer(async (request, response) => {
    const body = await buffer(request);
    const seen = { url: request.url, headers: request.headers, body, isOpen: true };
    state.requests.push(seen);
    response.on('close', () => Object.assign(seen, { isOpen: false }));
    if (state.isHanging) return;
    const [status, text] = answer(request, body);
    const type = request.url === '/calls/stream_query' ? 'application/jsonl' : 'application/json';
    response.writeHead(status, { 'content-type': type }).end(text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const weave = { SUREFOOT_TRACES: url, SUREFOOT_WEAVE: PROJECT, WANDB_API_KEY: WEAVE_KEY };
  return Object.assign(state, { url, weave });
}
