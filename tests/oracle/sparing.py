"""A way to the win may leave out any `fateful:` block, or any plain line or whole loop in one."""

from questwright.runtime.kernel.flows import Question
from questwright.runtime.language import VOCABULARY
from questwright.runtime.words.linker import Linker

_LOOPS = ("repeat", "repeat until", "for each")


def is_plain(node, made):
    is_a_line = node.word.role == "instruction" and (node.word.key in _LOOPS or not node.inner())
    return is_a_line and node.word.key != "say" and not isinstance(made, Question)


def optional(step, is_left_out):
    return lambda state, env: None if is_left_out(state) else step(state, env)


class SparingLinker(Linker):
    """Each of those asks whether it `is_spared`."""

    def __init__(self, is_spared):
        super().__init__(VOCABULARY)
        self.fateful = set()  # those blocks, and all that stand within them
        self.depth = 0  # of such blocks, around the node in hand
        self._is_spared, self._is_one_by_one = is_spared, False

    def _inner(self, node):
        is_a_block, is_one_by_one = node.word.key == "fateful", self._is_one_by_one
        self._is_one_by_one = is_a_block or (is_one_by_one and node.word.key not in _LOOPS)
        self.depth += is_a_block
        made = super()._inner(node)
        self.depth -= is_a_block
        self._is_one_by_one = is_one_by_one
        if is_a_block:
            self.fateful |= {self.blocks.get(id(inner.data)) for inner in node.walk()}
        may_be_spared = is_a_block or (is_one_by_one and is_plain(node, made))
        return optional(made, self._is_spared) if may_be_spared else made
