/** `node issuer.mjs FOLDER SETTINGS`: runs the oidc-provider that is installed in FOLDER. */

import { generateKeyPairSync } from "node:crypto";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, settings] = process.argv.slice(2);
const {
  host,
  port,
  clients,
  scope,
  audience,
  lifetime,
  lifetimes,
  jwt,
  method,
  consoles,
  redirect,
} = JSON.parse(settings);
const installed = createRequire(join(folder, "package.json")).resolve("oidc-provider");
const { default: Provider } = await import(pathToFileURL(installed));
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

const machines = Object.entries(clients).map(([id, secret]) => ({
  client_id: id,
  client_secret: secret,
  token_endpoint_auth_method: method,
  grant_types: ["client_credentials"],
  response_types: [],
  redirect_uris: [],
}));
const browsers = Object.entries(consoles).map(([id, secret]) => ({
  client_id: id,
  client_secret: secret ?? undefined,
  token_endpoint_auth_method: secret ? method : "none",
  grant_types: ["authorization_code", "refresh_token"],
  redirect_uris: [redirect],
}));

// The provider's own form for development loads a font from the web.
const FORM = `<form><input name="name" aria-label="Name"><button>Continue</button></form>
  <a href="?name=">Decline</a>`;

async function signIn({ req, res }, name) {
  const { params } = await provider.interactionDetails(req, res);
  if (!name) return provider.interactionResult(req, res, { error: "access_denied" });
  const grant = new provider.Grant({ accountId: name, clientId: params.client_id });
  grant.addOIDCScope("openid");
  grant.addResourceScope(audience, scope);
  const result = { login: { accountId: name }, consent: { grantId: await grant.save() } };
  return provider.interactionResult(req, res, result);
}

const provider = new Provider(`http://${host}:${port}`, {
  clients: [...machines, ...browsers],
  clientAuthMethods: [method, ...(browsers.length > 0 ? ["none"] : [])],
  issueRefreshToken: () => true,
  pkce: { required: () => true },
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  ttl: {
    ClientCredentials: (_context, _token, client) => lifetimes[client.clientId] ?? lifetime,
    AccessToken: (_context, token) => lifetimes[token.accountId] ?? lifetime,
  },
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    introspection: { enabled: true, allowedPolicy: () => true },
    revocation: { enabled: true },
    resourceIndicators: {
      enabled: true,
      defaultResource: () => audience,
      getResourceServerInfo: (_, resource) => ({
        scope,
        audience: resource,
        accessTokenFormat: jwt ? "jwt" : "opaque",
      }),
    },
  },
});
// It would take the header from such a client all the same, which other issuers do not.
provider.use((context, next) => {
  if (method === "client_secret_post") delete context.headers.authorization;
  return next();
});
provider.use(async (context, next) => {
  if (!context.path.startsWith("/interaction/")) return next();
  if (context.query.name === undefined) context.body = FORM;
  else context.redirect(await signIn(context, context.query.name));
});
provider.listen(port, host);
