"""For a host that writes the offsets of a snapshot's indexes."""

from ..offsets import OFFSETS_FORMAT, OFFSETS_SUFFIX, Block, Blocks, CorpusOffsets, checksum

__all__ = ["OFFSETS_FORMAT", "OFFSETS_SUFFIX", "Block", "Blocks", "CorpusOffsets", "checksum"]
