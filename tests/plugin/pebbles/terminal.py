from questwright.cli.terminal.boards.parts import panel
from questwright.cli.terminal.drawer import Drawer
from questwright.cli.terminal.screen import text


class HeapDrawer(Drawer):
    def drawn(self, board, *, has_symbols):
        return panel(board.title, text("o " * board.pebbles))
