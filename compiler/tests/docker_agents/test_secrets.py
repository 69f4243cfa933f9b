"""An import of a docker-agent file copies no key and no hidden file."""

import json

import pytest
from support.docker_agents import alone


def test_no_literal_key_is_copied(imported):
    keys = [f"k{number}y7z8w9" * 5 for number in range(12)]
    words = ["--token", keys[0], f"--api-key={keys[1]}", "--header", f"X-Api-Key: {keys[2]}"]
    words += [f"postgres://kim:{keys[3]}@db.example.com/a"]
    script = {"cmd": f'curl -H "Authorization: Bearer {keys[4]}" --password {keys[5]}'}
    endpoint = f"https://kim:{keys[6]}@example.com/a?key={keys[7]}"
    file = alone(
        {"type": "mcp", "command": "server", "args": words, "env": {"ACME_KEY": keys[8]}},
        {"type": "mcp", "remote": {"url": f"https://example.com/s/{keys[9]}/mcp"}},
        {"type": "script", "shell": {"send": script}, "env": {"ANY": keys[10]}},
        {"type": "api", "api_config": {"name": "look", "endpoint": endpoint}},
        model="own",
        instruction="Sign in with sk-" + keys[0],
        top={"models": {"own": {"provider": "openai", "model": "m", "token_key": keys[11]}}},
    )
    team = imported(file)
    assert team.code == 0, team.report
    assert [key for key in keys if key in team.everything()] == []


def test_no_key_is_copied_from_inside_a_longer_text(imported):
    keys = [f"q{number}X7z8w9L3m5N6b2V4c1Z0a8S7d6F5g4" for number in range(9)]
    env = {
        "SETTINGS": json.dumps({"apiKey": keys[0]}),
        "NOTIFY": f"https://hooks.slack.com/services/T0/B0/{keys[1]}",
        "DSN": f"host=db password={keys[2]}",
        "TOKEN": f"${{env.USER}}:{keys[3]}",
    }
    file = alone(
        {"type": "mcp", "command": "sh", "args": ["-c", f"serve --token {keys[4]}"], "env": env},
        {"type": "script", "shell": {"send": {"cmd": f"curl -u kim:{keys[5]} example.com"}}},
        {"type": "rag", "rag_config": {"docs": ["app.py"]}},
        instruction=f'Use api_key = "{keys[6]}".',
        top={"metadata": {"readme": f"export ACME_TOKEN={keys[7]}"}},
    )
    team = imported(file, {"app.py": f'PASSWORD = "{keys[8]}"'})
    assert team.code == 0, team.report
    assert [key for key in keys if key in team.everything()] == []


@pytest.mark.parametrize(
    ("words", "converted"),
    [
        (["-c", "echo ${f%.md} ${env.MODE}"], "echo $${f%.md} ${MODE}"),
        (["--header", "Authorization:${HEADER}"], "Authorization:Bearer ${TOKEN}"),
        (["--greeting", "${HEADER}"], "$${HEADER}"),
        (["--mode", "${MODE}"], "${MODE}"),
    ],
)
def test_a_programs_own_variables_are_not_asked_of_the_user(imported, words, converted):
    server = {"type": "mcp", "command": "run", "args": words, "env": {"HEADER": "Bearer $TOKEN"}}
    entry = imported(alone(server)).workflow()["tools"]["run_server"]
    assert entry["mcp"]["command"][2] == converted


def test_only_visible_files_of_the_agents_folder_are_carried(imported, tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "outside.md").write_text("Private words")
    (tmp_path / "source" / "link.md").symlink_to(tmp_path / "outside.md")
    paths = ["../outside.md", str(tmp_path / "outside.md"), "link.md", ".hidden/notes"]
    file = alone(add_prompt_files=paths, rag=["all"], top={"rag": {"all": {"docs": [*paths, "."]}}})
    beside = {
        ".hidden/notes": "Private words",
        ".hidden/notes.md": "Private words",
        "app.go": "package app",
        "app.ini": "Private words",
    }
    team = imported(file, beside)
    assert team.code == 0, team.report
    assert "Private words" not in team.everything()
    assert (team.folder / "knowledge/all/app.go.txt").read_text() == "package app"
    assert all(path in team.notes("todo") for path in paths)
    assert "app.ini" in team.notes("dropped")
