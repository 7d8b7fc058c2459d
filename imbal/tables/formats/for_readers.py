"""Blocks as a manuscript has them: its readers get the findings, and its author gets the advice."""

from dataclasses import replace

from imbal.messages.notes import Note, parts_of
from imbal.tables.blocks import Block, Items, Table


def without_advice(blocks: list[Block]) -> tuple[list[Block], list[str]]:
    """Give the blocks with each note cut down to its finding, and the whole notes that were cut."""
    cut: list[str] = []

    def finding(text: str) -> str:
        if not isinstance(text, Note):
            return text
        cut.extend(text.with_advice)
        findings = (part.finding if isinstance(part, Note) else part for part in parts_of(text))
        return Note.joined(filter(None, findings))

    def stripped(block: Block) -> Block:
        if isinstance(block, Table):
            rows = [[box._replace(text=finding(box.text)) for box in row] for row in block.rows]
            footnotes = {mark: finding(text) for mark, text in block.footnotes.items()}
            return replace(block, rows=rows, legend=finding(block.legend), footnotes=footnotes)
        if isinstance(block, Items):
            return block._replace(lines=list(map(finding, block.lines)))
        return finding(block) if isinstance(block, str) else block

    return list(map(stripped, blocks)), cut
