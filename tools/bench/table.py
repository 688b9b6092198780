"""A table in Markdown, printed row by row."""


class Table:
    def __init__(self, wanted: str) -> None:
        self.met = True
        self._wanted = wanted
        self._has_head = False

    def wants(self, name: str) -> bool:
        return self._wanted in name

    def add(self, cells: dict[str, object], *, met: bool) -> None:
        """`cells` are by their headings."""
        if not self._has_head:
            print(f"\n| {' | '.join(cells)} |\n{'|---' * len(cells)}|")
        self._has_head = True
        self.met &= met
        print(f"| {' | '.join(map(str, cells.values()))} |{'' if met else ' missed'}", flush=True)
