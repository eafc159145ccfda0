"""The role inventory, as data."""

from msgspec import Struct

from shinsokaku.errors import InputError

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


def checked_marker(particle: str) -> str:
    """The particle, or an error if no argument could have it as its marker."""
    if not particle.startswith(PARTICLES):
        raise InputError(
            f"{particle!r} is no case marker; use {' '.join(PARTICLES)} or a compound such as について"
        )
    if not particle.isalpha():
        raise InputError(
            f"{particle!r} is no single marker; give each on its own: --particle に --particle で"
        )
    if particle[:-1] in PARTICLES and particle.endswith(("は", "も")):
        raise InputError(f"{particle} is found under its case marker alone; use {particle[:-1]}")
    return particle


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


class Guide(Struct, frozen=True):
    """How a role is shown and explained. Related roles have related colours."""

    colour: str
    example: str
    english: str
    japanese: str


GUIDES = {
    "AGT": Guide("#e5484d", "太郎が走る", "Who acts, speaks or decides.", "動作・発言・決定をする人や組織。"),
    "EXP": Guide(
        "#e0569f",
        "私には難しい",
        "Who feels, thinks, knows or can.",
        "感じたり考えたりする人。能力の持ち主。",
    ),
    "THM": Guide(
        "#3b82f6",
        "本を読む",
        "What is acted on, changes or is described.",
        "動作を受けるもの。変化や描写の主体。",
    ),
    "TGT": Guide(
        "#6366f1", "意見に賛成する", "What an act or attitude is directed at.", "行為や態度が向けられる先。"
    ),
    "RCP": Guide(
        "#f2762e", "友達に話す", "Who is given, told or shown something.", "物や情報を受け取る人や組織。"
    ),
    "COM": Guide(
        "#d98a6c", "太郎に会う", "The other party of a shared event.", "互いに、または共にする行為の相手。"
    ),
    "STD": Guide(
        "#7a8fc4", "父に似る", "What something is compared with or near to.", "比較・類似・遠近・割合の基準。"
    ),
    "CAU": Guide(
        "#c54bd6",
        "音に驚く",
        "What brings about the event or feeling.",
        "出来事や感情を引き起こすもの。理由。",
    ),
    "TIM": Guide("#e0a800", "8時に起きる", "When, since when or until when.", "いつ、いつから、いつまでか。"),
    "LOC": Guide(
        "#2f9e63", "公園で遊ぶ", "Where something is or happens.", "ものがある所。出来事が起こる所。"
    ),
    "GOL": Guide(
        "#7bb026", "東京に行く", "Where something heads or ends up.", "移動して向かう所。行き着く所。"
    ),
    "SRC": Guide(
        "#14a394",
        "大阪から来る",
        "Where or whom something comes from.",
        "出どころ。出発する所。変化する前の状態。",
    ),
    "PTH": Guide("#8f9a3c", "道を歩く", "The space or time passed through.", "通り過ぎる空間や時間。"),
    "RES": Guide(
        "#9a5cf0", "医者になる", "The state reached by a change or decision.", "変化や決定の後の状態。"
    ),
    "PUR": Guide("#b04a7a", "見に行く", "What the act or thing is for.", "何のためにするか。何に使うか。"),
    "ROL": Guide("#ab82c5", "記念に撮る", "What something serves as.", "「〜として」にあたる資格や名目。"),
    "INS": Guide(
        "#0ea5d0", "箸で食べる", "The tool, vehicle, language or method.", "使う道具・乗り物・言語・方法。"
    ),
    "MAT": Guide(
        "#a9763c", "木で作る", "What something is made of or full of.", "何でできているか。何で満ちているか。"
    ),
    "MAN": Guide("#5f9ea0", "一人で行く", "How, or in what state.", "どのように、どんな状態でするか。"),
    "EXT": Guide(
        "#b39b5e", "百円で買う", "The amount, price, limit or scope.", "数量・値段・期間・限度・範囲。"
    ),
    "CNT": Guide(
        "#3f7fa6", "行くと言う", "What is said, thought or named.", "発言・思考・命名の内容。話題。"
    ),
    "IDM": Guide(
        "#94807a", "気になる", "Part of a fixed expression.", "述語と合わせて一つの意味になる慣用句の一部。"
    ),
    "ADV": Guide("#7d8896", "実際に見る", "A fixed adverb or connective.", "決まった形の副詞や接続の表現。"),
    NON: Guide(
        "#9aa0a6", "犬と猫", "The particle marks no case here.", "格を表さない用法（並列・接続・語尾など）。"
    ),
}
"""By code. The wording is model-written, from the labelling guideline."""

BY_ROLE = {label.role: label for label in ROLES}


def colour_of(role: str | None) -> str:
    """The colour of a role. Labels of a user's own model are grey."""
    return GUIDES[BY_ROLE[role].code if role in BY_ROLE else NON].colour


def role_name(role: str | None, language: str | None) -> str | None:
    """A role as results have it, or in Japanese for the language "ja"."""
    return BY_ROLE[role].japanese if language == "ja" and role in BY_ROLE else role


def deep_case_name(deep_case: str | None, language: str | None) -> str | None:
    """A deep case as results have it, or in English for the language "en"."""
    return DEEP_CASES.get(deep_case, deep_case) if language == "en" and deep_case else deep_case
