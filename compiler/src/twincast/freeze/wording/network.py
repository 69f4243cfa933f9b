"""The ways in which a request can fail, by fault code."""

FAULTS = {
    "variable_unset": "The request needs an optional variable that is not set.",
    "address_invalid": "The service's address is not an http(s) URL. Check the variables in it.",
    "address_refused": "The service's address is one that tools may not reach.",
    "address_local": (
        "The service's address is on this machine, which tools may not reach. "
        "The operator can allow it with TWINCAST_ALLOW_LOCAL=host:port, "
        "or with TWINCAST_ALLOW_LOCAL=TOOL=host:port if the tool has `hosts`."
    ),
    "address_private": "The address is private, and this tool reaches only public ones.",
    "host_unlisted": "This tool reaches only these hosts: {{ hosts }}.",
    "behind_proxy": (
        "This tool cannot be used through a proxy, which hides where an address leads. "
        "The operator can exempt hosts with NO_PROXY."
    ),
    "url_value": "The URL must start with http:// or https://, and have an ASCII host and no user.",
    "token_unreachable": "Could not reach the token endpoint, so the call was not made.",
    "token_refused": "The token endpoint answered with HTTP {{ status }}: {{ body }}",
    "token_malformed": "The token endpoint's reply holds no bearer token. Check `token_url`.",
    "unreachable": "Could not connect to the service. Check its address and that it is running.",
    "certificate": (
        "The service's TLS certificate was not accepted. For a private CA, set SSL_CERT_FILE."
    ),
    "proxy_refused": "The proxy answered HTTP {{ status }}. Check HTTPS_PROXY and NO_PROXY.",
    "connection_lost": "The connection broke before the reply was complete.",
    "timeout": "The service did not answer within {{ seconds }} seconds.",
    "redirect": "The service redirected to an address that may not be followed.",
    "too_large": "The reply is larger than {{ bytes }} bytes.",
    "undecodable": "The reply is not in the encoding that it declares.",
    "internal": "The request failed inside the engine. This is a bug in twincast.",
    "status": "The service answered with HTTP {{ status }}: {{ body }}",
}
