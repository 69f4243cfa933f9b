twincast: 1
name: oauth-writes
version: 1.0.0
description: Posts each of its inputs in turn, with a token from an issuer.
input_schema: {type: array, items: {type: string}}
output_schema: {type: array}
tools:
  post:
    args: {order: string}
    http:
      method: POST
      url: ${API_URL}/{{ order }}
      auth:
        oauth2:
          token_url: ${ISSUER_URL}/token
          client_id: ${CLIENT_ID}
          client_secret: ${CLIENT_SECRET}
          scope: orders:write
graph:
  nodes:
    posted: {each: input, tool: post, with: {order: "{{ item }}"}}
  output: "{{ posted }}"
