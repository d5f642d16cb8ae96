// node-oidc-provider with one user and a sign-in form. Its tokens are short-lived, so each use renews one.

import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const { port, app, user, password, cert, key } = JSON.parse(process.env.GIVEN);
const FORM = `<!doctype html><title>Sign in</title><form method="post">
<label>Email <input name="login" autocomplete="username"></label>
<label>Password <input name="password" type="password"></label><button>Sign in</button></form>`;

const provider = new Provider(`https://localhost:${port}`, {
  clients: [
    { client_id: "web", client_secret: "web-secret", redirect_uris: [`${app}/callback`] },
    {
      client_id: "desktop",
      application_type: "native",
      token_endpoint_auth_method: "none",
      grant_types: ["authorization_code", "refresh_token"],
      redirect_uris: ["http://127.0.0.1"],
    },
  ],
  features: { devInteractions: { enabled: false } },
  ttl: { AccessToken: 60 },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
});

async function interact(request, response) {
  const { prompt, params, session } = await provider.interactionDetails(request, response);
  if (prompt.name === "consent") {
    const grant = new provider.Grant({ accountId: session.accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    return provider.interactionFinished(request, response, { consent: { grantId: await grant.save() } });
  }
  const typed = new URLSearchParams(await text(request));
  if (typed.get("login") === user && typed.get("password") === password)
    return provider.interactionFinished(request, response, { login: { accountId: user } });
  response.setHeader("content-type", "text/html");
  response.end(FORM);
}

const answer = provider.callback();
createServer({ cert, key }, (request, response) =>
  (request.url.startsWith("/interaction/") ? interact : answer)(request, response),
).listen(port, "127.0.0.1");
