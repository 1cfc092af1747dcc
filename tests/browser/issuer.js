// An OpenID provider on loopback. Arguments: its port, and the URL of the server that relies on it.
// Anyone signs in by typing a name. An agent gets its owner's access token as the client of that name.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, server] = process.argv.slice(2);
const agent = { client_secret: "secret", grant_types: ["client_credentials"], response_types: [] };
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [
    { client_id: "console", client_secret: "the console's secret", redirect_uris: [`${server}/console/callback`] },
    { client_id: "alice", ...agent },
  ],
  pkce: { required: () => true },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  renderError: (context, problem) => (context.body = problem),
  features: {
    // Its pages load a font from outside.
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: () => ({ scope: "acme:read acme:write", accessTokenFormat: "jwt" }),
    },
  },
});

async function signIn(request, response) {
  if (request.method === "GET") {
    response.setHeader("content-type", "text/html");
    return response.end('<form method="post"><input name="name" aria-label="Name"><button>Continue</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("name");
  const grant = new provider.Grant({ accountId, clientId: "console" });
  grant.addOIDCScope("openid");
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
createServer((request, response) => (request.url.startsWith("/interaction/") ? signIn : serve)(request, response)).listen(
  Number(port),
  "127.0.0.1",
  () => console.log("listening"),
);
