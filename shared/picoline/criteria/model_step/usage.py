"""Token counts as a batch records them."""

from picoline.criteria.records import TokenUsage
from picoline.ports.model import Tokens


def as_usage(tokens: Tokens) -> TokenUsage:
    return TokenUsage(input_tokens=tokens.input, output_tokens=tokens.output)
