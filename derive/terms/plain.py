"""Terms and statements as one line of Unicode, for messages."""

from derive.terms.nodes import Node, Symbol


def show(node: Node) -> str:
    if isinstance(node, Symbol):
        return node.name
    return str(node.data) if node.op == "number" else f"{node.op}({', '.join(map(show, node.args))})"
