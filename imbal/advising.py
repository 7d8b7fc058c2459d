"""Options as a message advises them."""

import shlex

import yaml


def option(name: str, value: str | int) -> str:
    """An option for a message, quoted so that it can be pasted into a config, or into a shell."""
    return f"`{name}: {in_yaml(value)}` (or --{name} {shlex.quote(str(value))})"


def in_yaml(value: str | int) -> str:
    """Quoted as it would have to be within braces, which is the stricter place."""
    style = None if str(value).isprintable() else '"'
    listed = yaml.safe_dump([value], default_flow_style=True, default_style=style, allow_unicode=True, width=2**31)
    return listed.strip()[1:-1]
