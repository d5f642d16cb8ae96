// The page's side of the protocols over HTTP. Each sends an operation, and gives an Answer.
import { connect } from "./socket.js";

/** @typedef {{ok: boolean, body?: any, message?: string, expired?: boolean}} Answer */

/** @returns {(operation: string, params: object, token: string) => Promise<Answer>} */
export function open(wire) {
  const overHttp = { rest, "json-rpc": rpc, graphql }[wire.protocol];
  const send = overHttp ? (...request) => overHttp(wire, ...request) : connect(wire);
  return (...request) => send(...request).catch(() => ({ ok: false }));
}

function request(method, address, body, token) {
  const headers = { "Content-Type": "application/json", ...(token && { "X-CSRF-Token": token }) };
  return fetch(address, { method, headers, body: body && JSON.stringify(body) });
}

async function rest(wire, operation, params, token) {
  const [method, pattern] = operation.split(" ");
  const { id, ...others } = params;
  const sent = pattern.includes("{id}") ? others : params;
  const empty = Object.keys(sent).length === 0;
  const query = method === "GET" && !empty ? `?${new URLSearchParams(sent)}` : "";
  const body = method === "GET" || (empty && method === "DELETE") ? undefined : sent;
  const response = await request(method, pattern.replace("{id}", id) + query, body, token);
  const got = response.status === 204 ? {} : await response.json();
  if (!response.ok || got.success === false) return { ok: false, message: got.detail, expired: response.status === 401 };
  if (wire.dialect !== "envelope") return { ok: true, body: got };
  return { ok: got.code === 0, message: got.msg, body: { ...got.data, message: got.msg } };
}

let callNumber = 0;

function rpcCall(wire, operation, params, token) {
  const call = { jsonrpc: "2.0", id: ++callNumber };
  const { id, ids = id ? [id] : [], ...values } = params;
  if (wire.dialect === "positional") return { ...call, method: operation, params: [token, ids, values] };
  if (wire.dialect !== "nested") return { ...call, method: operation, params, auth: token };
  const [, model, method] = operation.match(/(.+)\.(.+)/);
  return { ...call, method: "call", params: { model, method, args: [ids, values], context: { csrf: token } } };
}

async function rpc(wire, operation, params, token) {
  const call = rpcCall(wire, operation, params, token);
  const sent = wire.dialect === "batched" ? [rpcCall(wire, wire.ping, {}, token), call] : call;
  const answers = [await (await request("POST", wire.address, sent)).json()].flat();
  const { result, error } = answers.find((answer) => answer.id === call.id);
  if (error) return { ok: false, message: error.message, expired: error.code === -32001 };
  return result.rc ? { ok: false, message: result.message } : { ok: true, body: result === true ? {} : result };
}

async function graphqlRequest(wire, operation, input) {
  const [type, root] = operation.split(" ");
  const selection = type === "mutation" ? "{ item userErrors { message } }" : "{ item items }";
  if (wire.dialect === "persisted") {
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(operation)));
    const sha256Hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return { variables: { input }, extensions: { persistedQuery: { version: 1, sha256Hash } } };
  }
  if (wire.dialect === "inline") {
    const literals = Object.entries(input).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    return { query: `${type} { ${root}${literals.length ? `(${literals.join(", ")})` : ""} ${selection} }` };
  }
  const name = root[0].toUpperCase() + root.slice(1);
  const query = `${type} ${name}($input: ${name}Input!) { ${root}(input: $input) ${selection} }`;
  return { operationName: name, query, variables: { input } };
}

async function graphql(wire, operation, params, token) {
  const response = await request("POST", wire.address, await graphqlRequest(wire, operation, params), token);
  const { data, errors } = await response.json();
  const [body] = Object.values(data);
  const [error] = errors ?? body.userErrors ?? [];
  if (error) return { ok: false, message: error.message, expired: error.extensions?.code === "UNAUTHENTICATED" };
  return { ok: true, body };
}
