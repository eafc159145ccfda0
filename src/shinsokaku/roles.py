"""The role inventory, as data."""

from msgspec import Struct

PARTICLES = ("が", "を", "に", "で", "と", "から", "へ", "より", "まで", "は", "も")

NON = "NON"
"""The label of a particle in no case use."""

OTHER = "その他"
DEEP_CASES = {
    "時間": "time",
    "場所": "place",
    "結果": "result",
    "対象": "object",
    "動作主": "agent",
    "目的": "purpose",
    "役割": "role",
    OTHER: "other",
}
"""The eight classes of に of Takeno et al. (2014), in the order of their Table 1, with English glosses."""


class Label(Struct, frozen=True):
    """One class that a model can choose: what training data calls it, and what results say for it."""

    code: str
    role: str | None = None
    deep_case: str | None = None
    japanese: str | None = None


ROLES = (
    Label("AGT", "agent", "動作主", "動作主"),
    Label("EXP", "experiencer", "動作主", "経験者"),
    Label("THM", "theme", "対象", "対象物"),
    Label("TGT", "target", "対象", "対象"),
    Label("RCP", "recipient", "対象", "受け手"),
    Label("COM", "partner", "対象", "相手"),
    Label("STD", "standard", "対象", "基準"),
    Label("CAU", "cause", "対象", "原因"),
    Label("TIM", "time", "時間", "時間"),
    Label("LOC", "location", "場所", "場所"),
    Label("GOL", "goal", "場所", "着点"),
    Label("SRC", "source", "対象", "起点"),
    Label("PTH", "path", "場所", "経路"),
    Label("RES", "result", "結果", "結果"),
    Label("PUR", "purpose", "目的", "目的"),
    Label("ROL", "capacity", "役割", "役割"),
    Label("INS", "instrument", "対象", "手段"),
    Label("MAT", "material", "対象", "材料"),
    Label("MAN", "manner", OTHER, "様態"),
    Label("EXT", "extent", OTHER, "範囲・量"),
    Label("CNT", "content", "対象", "内容"),
    Label("IDM", "idiom", OTHER, "慣用"),
    Label("ADV", "adverb", OTHER, "副詞句"),
)
LABELS = (*ROLES, Label(NON))
"""The classes of the shipped models."""

BY_CODE = {label.code: label for label in LABELS}


def deep_case_of(code: str) -> str | None:
    """The eight-class view of a label of に such as `GOL` or `CNT+`; None for NON."""
    return OTHER if code.endswith("+") else BY_CODE[code].deep_case
