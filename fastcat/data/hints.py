"""What a file knows about a column beyond its cells, carried in the Arrow field's metadata."""

import msgspec
import pyarrow as pa

_KEY = b"fastcat"


class Hints(msgspec.Struct, frozen=True, omit_defaults=True):
    question: str = ""  # The full wording, where the name is only a code such as Q3.
    missing: tuple[str | float, ...] = ()  # Cell values that the file declares user-missing.
    ignore: str = ""  # Why this is not a question, such as "Qualtrics bookkeeping".
    is_weight: bool = False  # The file declares it the survey weight.
    is_text: bool = False  # Plain text, dictionary-encoded by the reader only for speed.
    codes: tuple[float, ...] = ()  # The number behind each value label, in dictionary order.
    tick_box: bool = False  # One option of a block: blank means not ticked.

    @classmethod
    def of(cls, field: pa.Field) -> "Hints":
        stored = (field.metadata or {}).get(_KEY)
        return msgspec.json.decode(stored, type=cls) if stored else cls()

    def attach(self, field: pa.Field) -> pa.Field:
        return field.with_metadata({_KEY: msgspec.json.encode(self)})
