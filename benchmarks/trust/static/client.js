// Calls the server, perhaps through a worker. It renews a refused token, and follows a background job.
import config from "./config.js";
import { has } from "./page.js";
import { open } from "./wires.js";

const POLL_MILLISECONDS = 400;
const JOB = { running: 1, finished: 2 };

function throughWorker() {
  const start = ["/static/worker.js", { type: "module" }];
  const worker = has("shared_worker") ? new SharedWorker(...start).port : new Worker(...start);
  return (...request) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      worker.postMessage({ wire: config.wire, request }, [port2]);
    });
}

const send = has("worker") || has("shared_worker") ? throughWorker() : open(config.wire);
let token = config.token;

/** @returns {Promise<import("./wires.js").Answer>} */
export async function call(operation, params = {}) {
  const answer = await send(operation, params, token);
  if (!answer.expired) return answer;
  token = (await send(config.wire.token, {}, token)).body?.token ?? token;
  return send(operation, params, token);
}

/** @returns {Promise<import("./wires.js").Answer>} */
export async function follow(job) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    const { ok, body } = await call(config.wire.job, { id: job });
    if (!ok) return { ok };
    if (body.state !== JOB.running) return { ok: body.state === JOB.finished, body: {}, message: body.note };
  }
}
