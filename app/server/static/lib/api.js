// The one way to the server. The token is kept in this origin's storage, which other ports cannot read.

const KEY = "showonce-token";
const given = new URLSearchParams(location.search).get("token");
if (given) {
  localStorage.setItem(KEY, given);
  history.replaceState(null, "", location.pathname + location.hash);
}

export class ApiError extends Error {
  /** @param {string} message @param {number} status @param {Record<string, string>} [fields] */
  constructor(message, status, fields = {}) {
    super(message);
    this.status = status;
    this.fields = fields;
  }
}

/**
 * Rejects with an ApiError unless the answer is a success.
 * @param {string} path @param {string} [method] @param {unknown} [body] a Blob as it is, else as JSON
 */
export async function request(path, method = "GET", body = undefined) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = new Headers({ Authorization: `Bearer ${localStorage.getItem(KEY)}` });
  if (isJson) headers.set("Content-Type", "application/json");
  const response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(
    () => {
      throw new ApiError("Showonce does not answer. Is it still running?", 0);
    },
  );
  if (response.ok) return response;
  if (response.status === 401) {
    throw new ApiError("Showonce was started again. Open the new address that it printed.", 401);
  }
  const problem = await response.json().catch(() => ({}));
  const message = problem.message ?? "Showonce itself had a fault. Look at its runs before you try again.";
  throw new ApiError(message, response.status, problem.fields);
}

/**
 * As `request`, and gives the answer's JSON.
 * @param {string} path @param {string} [method] @param {unknown} [body] @returns {Promise<any>}
 */
export async function api(path, method, body) {
  const response = await request(path, method, body);
  return response.status === 204 ? null : response.json();
}

/** An address as people type it. This machine's own sites rarely have a certificate. @param {string} typed */
export function withScheme(typed) {
  if (/^[a-z][\w+.-]*:(?!\d)/i.test(typed)) return typed;
  return `${/^(localhost|127(\.\d+){3})([:/]|$)/i.test(typed) ? "http" : "https"}://${typed}`;
}

/** A socket that carries the token. @param {string} path */
export function openSocket(path) {
  return new WebSocket(`ws://${location.host}${path}`, ["showonce", `bearer.${localStorage.getItem(KEY)}`]);
}

/**
 * A tag for addresses, in which every value stays one part.
 * @param {TemplateStringsArray} fixed @param {(string | number)[]} values
 */
export function url(fixed, ...values) {
  return String.raw({ raw: fixed }, ...values.map(encodeURIComponent));
}
