"""Each recipe of docs/reference/providers.md, as it stands there, calls a tool from both packages.

One loopback server plays every service. It insists on that service's path, query, credentials and
model, which are written here apart from the recipes, and refuses what the service's API refuses.
"""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import pytest
from support.loopback import in_background
from support.packages import ENGINES, ROOT, installed_packages

from twincast.verify.mock.providers import WIRE_FORMATS
from twincast.verify.mock.refusals import refusals
from twincast.verify.mock.responses import model_response
from twincast.verify.scenario import ModelReply
from twincast.verify.scenario.endpoints import all_sources

VARIABLES = {
    "ANTHROPIC_API_KEY": "anthropic-key",
    "AWS_BEARER_TOKEN_BEDROCK": "bedrock-key",
    "AWS_REGION": "us-west-2",
    "AZURE_API_KEY": "azure-key",
    "AZURE_CLIENT_ID": "desk",
    "AZURE_CLIENT_SECRET": "entra~secret+/&=",
    "AZURE_DEPLOYMENT": "gpt-5-desk",
    "AZURE_ENDPOINT": "https://desk.openai.azure.com/",
    "AZURE_TENANT_ID": "tenant",
    "DEEPSEEK_API_KEY": "deepseek-key",
    "FOUNDRY_API_KEY": "foundry-key",
    "FOUNDRY_RESOURCE": "desk",
    "GEMINI_API_KEY": "gemini-key",
    "GEMINI_MODEL": "gemini-3-pro",
    "GOOGLE_CLOUD_PROJECT": "desk",
    "LLM_URL": "http://localhost:8080/v1",
    "OLLAMA_URL": "http://localhost:11434/v1",
    "OPENAI_API_KEY": "openai-key",
    "OPENROUTER_API_KEY": "openrouter-key",
    "VERTEX_TOKEN": "vertex-token",
    "VLLM_MODEL": "ibm-granite/granite",
    "VLLM_URL": "http://localhost:8000/v1",
}
CREDENTIAL_HEADERS = ("authorization", "api-key", "x-api-key")
APIS = {"completions": "openai-compatible", "responses": "openai", "messages": "anthropic"}


class Service(NamedTuple):
    url: str
    model: str
    credentials: dict


def bearer(token):
    return {"authorization": f"Bearer {token}"}


AZURE = "https://desk.openai.azure.com/openai"
BEDROCK = "https://bedrock-mantle.us-west-2.api.aws"
VERTEX = "https://aiplatform.googleapis.com/v1/projects/desk/locations/global"
CHAT = "chat/completions"
SERVICES = {
    "openai": Service("https://api.openai.com/v1/responses", "gpt-5.6", bearer("openai-key")),
    "anthropic": Service(
        "https://api.anthropic.com/v1/messages", "claude-sonnet-5-5", bearer("anthropic-key")
    ),
    "azure_with_a_key": Service(f"{AZURE}/v1/responses", "gpt-5-desk", {"api-key": "azure-key"}),
    "azure_with_entra_id": Service(f"{AZURE}/v1/responses", "gpt-5-desk", bearer("entra-token")),
    "azure_with_a_dated_api_version": Service(
        f"{AZURE}/deployments/gpt-5-desk/{CHAT}?api-version=2024-10-21",
        "gpt-5-desk",
        {"api-key": "azure-key"},
    ),
    "claude_on_azure": Service(
        "https://desk.services.ai.azure.com/anthropic/v1/messages",
        "claude-sonnet-5-5",
        {"x-api-key": "foundry-key"},
    ),
    "claude_on_bedrock": Service(
        f"{BEDROCK}/anthropic/v1/messages", "anthropic.claude-sonnet-5-5", bearer("bedrock-key")
    ),
    "other_models_on_bedrock": Service(
        f"{BEDROCK}/v1/{CHAT}", "openai.gpt-oss-120b", bearer("bedrock-key")
    ),
    "gemini": Service(
        f"https://generativelanguage.googleapis.com/v1beta/openai/{CHAT}",
        "gemini-3-pro",
        bearer("gemini-key"),
    ),
    "vertex_ai": Service(
        f"{VERTEX}/endpoints/openapi/{CHAT}", "google/gemini-3-pro", bearer("vertex-token")
    ),
    "deepseek": Service(
        f"https://api.deepseek.com/{CHAT}", "deepseek-v4-pro", bearer("deepseek-key")
    ),
    "openrouter": Service(
        f"https://openrouter.ai/api/v1/{CHAT}",
        "anthropic/claude-sonnet-5.5",
        bearer("openrouter-key"),
    ),
    "vllm": Service(f"http://localhost:8000/v1/{CHAT}", "ibm-granite/granite", {}),
    "ollama": Service(f"http://localhost:11434/v1/{CHAT}", "granite4", {}),
    "llama_cpp": Service(f"http://localhost:8080/v1/{CHAT}", "granite", {}),
}
ENTRA = "https://login.microsoftonline.com/tenant/oauth2/v2.0/token"
ENTRA_FORM = {
    "grant_type": "client_credentials",
    "scope": "https://cognitiveservices.azure.com/.default",
    "client_id": "desk",
    "client_secret": VARIABLES["AZURE_CLIENT_SECRET"],
}

PAGE = (ROOT / "docs/reference/providers.md").read_text("utf-8")
RECIPES = {
    re.sub(r"\W", "_", heading.lower()): text
    for heading, text in re.findall(r"^#+ ([^\n]+)\n\n```yaml\n(model:\n.*?)```", PAGE, re.M | re.S)
}
AGENT = """\
description: Finds an order.
prompt: Look the order up.
tools:
  get_order:
    description: Look up one order.
    args: {id: string}
    http: {url: "https://orders.example.com/{{ id }}"}
"""


def target_of(url):
    return urlsplit(url)._replace(scheme="", netloc="").geturl()


class Services(BaseHTTPRequestHandler):
    """A refusal has what was sent, so that a failed run shows it."""

    def do_GET(self):
        self.answer(200, b'{"status": "shipped"}')

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        credentials = {name: headers[name] for name in CREDENTIAL_HEADERS if name in headers}
        if headers["twincast-step"] == "token":
            self.grant((self.path, dict(parse_qsl(body.decode())), credentials))
            return
        name, turn = re.search(r"(\w+)\.\d+/.*\.(\d+)$", headers["twincast-step"]).groups()
        service, sent = SERVICES[name], (self.path, json.loads(body)["model"], credentials)
        if sent != (target_of(service.url), service.model, service.credentials):
            self.answer(404, repr(sent).encode())
            return
        address = urlsplit(service.url)
        api = APIS[address.path.rpartition("/")[2]]
        if refused := refusals(api, body, host=address.hostname, headers=headers):
            self.answer(400, repr(refused).encode())
            return
        reply = {"say": name} if b"shipped" in body else {"call": {"get_order": {"id": "A-1"}}}
        played = model_response(
            ModelReply.model_validate(reply), {}, WIRE_FORMATS[api], body, int(turn), may_think=True
        )
        self.answer(200, played.body, dict(played.headers)["content-type"])

    def grant(self, sent):
        if sent != (target_of(ENTRA), ENTRA_FORM, {}):
            self.answer(400, repr(sent).encode())
            return
        token = {"token_type": "Bearer", "expires_in": 3599, "access_token": "entra-token"}
        self.answer(200, json.dumps(token).encode())

    def answer(self, status, body, media_type="application/json"):
        self.send_response_only(status)
        self.send_header("content-type", media_type)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """One graph, which runs each recipe as a sub-workflow."""
    folder = tmp_path_factory.mktemp("recipes")
    for name, recipe in RECIPES.items():
        head = f"twincast: 1\nname: {name.replace('_', '-')}\nversion: 1.0.0\n"
        (folder / f"{name}.yaml").write_text(head + recipe + AGENT, "utf-8")
    nodes = {name: {"tool": name, "with": {"input": "{{ input }}"}} for name in RECIPES}
    workflow = {
        "twincast": 1,
        "name": "recipes",
        "version": "1.0.0",
        "description": "Asks every service.",
        "output_schema": {"type": "array"},
        "tools": {name: {"workflow": f"{name}.yaml"} for name in RECIPES},
        "graph": {"nodes": nodes, "output": [f"{{{{ {name} }}}}" for name in RECIPES]},
    }
    (folder / "workflow.yaml").write_text(json.dumps(workflow), "utf-8")
    return installed_packages(folder)


@pytest.mark.parametrize("engine", ENGINES)
def test_every_service_accepts_its_recipe(packages, engine):
    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), Services)) as server:
        address = f"127.0.0.1:{server.server_port}"
        reroutes = [f"{source}=http://{address}" for source in all_sources(packages.frozen.spec)]
        settings = {"TWINCAST_REROUTE": ",".join(reroutes), "TWINCAST_ALLOW_LOCAL": address}
        finished = packages.run(engine, "run", "A-1?", "--json", variables=VARIABLES | settings)
    assert finished.stdout, finished.stderr
    result = json.loads(finished.stdout)
    assert (result["error"], result["final_output"]) == (None, list(SERVICES))


def origin_of(request):
    parts = [
        part if isinstance(part, str) else VARIABLES[part["name"]]
        for part in request["url"]["parts"]
    ]
    return urlsplit("".join(parts))[:2]


def test_every_recipe_names_its_services_host(packages):
    """A rerouted request does not show where it would have gone."""
    workflows = packages.frozen.spec["workflows"].values()
    models = {each["name"].replace("-", "_"): each["agent"]["model"] for each in workflows}
    origins = {name: origin_of(model["request"]) for name, model in models.items()}
    assert origins == {name: urlsplit(service.url)[:2] for name, service in SERVICES.items()}
    issuer = models["azure_with_entra_id"]["delivery"]["auth"]["request"]
    assert origin_of(issuer) == urlsplit(ENTRA)[:2]
