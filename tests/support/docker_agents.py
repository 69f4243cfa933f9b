"""Makes the content of docker-agent files."""


def agent(*toolsets, **keys):
    return {"model": "openai/gpt-5", "instruction": "Help.", "toolsets": toolsets, **keys}


def alone(*toolsets, top=None, **keys):
    return {"agents": {"root": agent(*toolsets, **keys)}, **(top or {})}
