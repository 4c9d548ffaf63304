"""Patterns for the English and Chinese words that describe a target: roles, colours, regions, order and sides."""

from __future__ import annotations

import re
from typing import Literal, TypeVar

Role = Literal[
    "button",
    "field",
    "toggle",
    "icon",
    "picture",
    "logo",
    "tab",
    "item",
    "link",
    "heading",
    "text",
    "dropdown",
    "slider",
]
Side = Literal["left", "right", "above", "below", "before", "after", "beside", "within", "between"]
_Key = TypeVar("_Key")

SLOT = re.compile("[\ue000-\ue0ff]")  # quoted text is parsed as one private-use character


def either(english: str, chinese: str) -> str:
    """Return a pattern that matches the English as whole words, or the Chinese anywhere."""
    return rf"(?:(?<![a-zA-Z])(?:{english})(?![a-zA-Z])|{chinese})"


def _compiled(table: dict[_Key, tuple[str, str]], after: str = "") -> dict[_Key, re.Pattern[str]]:
    return {key: re.compile(either(*patterns) + after, re.IGNORECASE) for key, patterns in table.items()}


_ROLES: dict[Role, tuple[str, str]] = {
    "field": (
        r"(?:(?:text|input|entry|edit) ?)?(?:fields?|box)|input(?: line| area)?|text ?area|(?<=search )bar"
        r"|(?<=address )bar|(?<=url )bar",
        "输入框|文本框|输入栏|编辑框|输入区域?|(?<=搜索)栏|(?<=地址)栏|(?<![选弹话])框",
    ),
    "toggle": (
        r"(?:toggle )?switch|toggle(?: button)?|check ?box|tick ?box|radio(?: button)?",
        "开关(?:按钮)?|复选框|勾选框|单选框|单选按钮|选择框",
    ),
    "icon": (
        r"(?:(?<= )app )?icon(?: button)?|symbol|glyph|sign|fab|floating(?: action)? button",
        "图标(?:按钮)?|符号|悬浮按钮",
    ),
    "logo": (r"logo|emblem|wordmark|^app icon", "标志|徽标|商标"),
    "picture": (
        r"(?<!profile )(?:picture|image|photo)|illustration|thumbnail|banner|cover|artwork|art|graphic|poster"
        r"|drawing|(?<=\w )avatar",
        "图片|插图|插画|封面|缩略图|照片|横幅|海报|配图|大图",
    ),
    "tab": (r"tab", "标签页?|选项卡|页签"),
    "item": (
        r"(?:menu |list |search )?(?:item|entry|option|result|row)|card|tile|shortcut|suggestion|choice|section"
        r"|^(?:app|element|thing|cell)",
        "菜单项|列表项|选项|条目|(?:搜索)?结果|卡片|入口|那?一[行项栏条]",
    ),
    "link": (r"(?:hyper)?link", "链接"),
    "heading": (r"title|heading|header|headline", "大?标题"),
    "text": (
        r"text|label|caption|subtitle|tagline|slogan|paragraph|explanation|description|sentence|hint|line|notice"
        r"|(?<!new )(?<!send )message|(?:app|product|item|song|book|user)'?s? name|wording|disclaimer|divider",
        "文字|文本|说明|提示语|副标题|文案|小字",
    ),
    "slider": (r"slider|seek ?bar|scrubber", "滑块|滑动条|拖动条|进度条"),
    "dropdown": (r"drop-? ?down(?: menu| list)?|spinner|selector|picker", "下拉(?:框|菜单|列表)|选择器"),
    "button": (r"buttons?|badge|btn|chip|tag|pill|key|control", "按钮|按键|键"),
}
ROLES = _compiled(_ROLES, after=r"\s*$")

# In "new tab" or "clear search box" the role word is what is acted on.
ACTS_ON_ROLE = re.compile(r"^(?:clear|copy|清空|清除|复制)|(?:\bnew|^close|新建?的?|^关闭|^查?看.*的)$", re.IGNORECASE)
AFTER_ROLE = re.compile(r" (?:of|with|that|which|for|to|about|\w+ing) | (?=[A-Z])| ?(?=[\ue000-\ue0ff])")
ROLE_AS_VERB = re.compile(
    r"(?:switch|toggle|sign|link|text|label|input|message) "
    r"(?!for |of |that |with |about |\w+ing |to the [a-z]|[\ue000-\ue0ff])"
)

COLOURS = _compiled(
    {
        "red": ("red", "红色"),
        "orange": ("orange", "橙色|橘色"),
        "yellow": ("yellow|gold|golden", "黄色|金色"),
        "green": ("green", "绿色"),
        "teal": ("teal|cyan|turquoise", "青色"),
        "blue": ("(?:dark |light )?blue|navy", "[深浅]?蓝色"),
        "purple": ("purple|violet", "紫色"),
        "pink": ("pink|magenta", "粉红?色"),
        "white": ("white", "白色"),
        "grey": ("gr[ae]y(?:ed[- ]out)?", "灰色"),
        "black": ("black", "黑色"),
    }
)
SIZES = _compiled(
    {
        1: ("big|large|huge|biggest|largest", "最?大的|大(?=[图按])"),
        -1: ("small|little|tiny|smallest", "最?小的|小(?=[图按箭])"),
    }
)
SHAPES = re.compile(
    either("round|circular|rectangular|outlined|underlined|wide|faint|pill-shaped", "圆形|方形"), re.IGNORECASE
)

_BAR = r"(?: (?:nav|navigation|tab|tool|app|action|menu))?(?: ?bar| navigation| nav| row)"
_EDGE = r"(?:[- ]hand)?(?: (?:corner|side|edge|part|half|area))?"
_PLACE = r"(?:top|upper|bottom|lower)(?:[- ](?:left|right|cent(?:er|re)|middle))?|left|right|cent(?:er|re)|middle"
_ZH_BAR = "(?:导航栏|标签栏|工具栏|菜单栏|导航|栏)"
REGION = re.compile(
    either(
        rf"(?:(?:at|in|on|near|from|along) (?:the )?)?(?:very |far )?(?:{_PLACE})(?:{_BAR})?{_EDGE}"
        r"(?: of (?:the |this )?(?:screen|page|window|dialog|pop-?up|sheet|grid|list|form|menu))?"
        r"|(?:in|on) the (?:tool ?bar|app bar|action bar|title bar|header|footer|nav(?:igation)? bar|tab bar)",
        rf"(?:[左右][上下][角方]?|顶部|顶端|底部|底端|[顶底]栏|标题栏|正?中[间央部]|[左右][边侧]|[上下][方面]){_ZH_BAR}?[里中上]?",
    ),
    re.IGNORECASE,
)
TOP = re.compile(r"top|upper|(?:tool|app|action|title) ?bar|header|上[角方面]|[左右]上|^上|顶|标题栏", re.IGNORECASE)
BOTTOM = re.compile(r"bottom|lower|footer|the nav|下|底", re.IGNORECASE)
LEFT = re.compile(r"left|左", re.IGNORECASE)
RIGHT = re.compile(r"right|右", re.IGNORECASE)
MIDDLE = re.compile(r"cent|middle|中[间央部]", re.IGNORECASE)

# Keyed by the axis to count along ("" is reading order) and the position (negative counts from the end).
EXTREMES = _compiled(
    {
        ("x", 1): ("left-? ?most", "最左[边侧面]?"),
        ("x", -1): ("right-? ?most", "最右[边侧面]?"),
        ("y", 1): ("top-? ?most|uppermost", "最上[面方边]|最顶[部上端]"),
        ("y", -1): ("bottom-? ?most|lowest", "最下[面方边]|最底[部下端]"),
        ("", -2): ("(?:second|next)[- ](?:to[- ])?last|penultimate", "倒数第[二2][个条项行款张首本篇位]?"),
        ("", -1): ("last|final", "最后一?[个条项行款张首本篇位]?"),
    }
)
ORDINAL_WORDS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
CHINESE_NUMERALS = "一二三四五六七八九十"
ORDINAL = re.compile(
    either(
        rf"{'|'.join(ORDINAL_WORDS)}|\d+(?:st|nd|rd|th)|(?:number |no\. ?|#)\d+",
        rf"第(?:[{CHINESE_NUMERALS}]|\d+)[个条项行款张首本篇位排家]?",
    ),
    re.IGNORECASE,
)
ROW = re.compile(
    rf" (?:in|on|of) the (?:{'|'.join(ORDINAL_WORDS)}|top|bottom|last) row\b"
    rf"|(?:第[{CHINESE_NUMERALS}\d]|最后一|最[上下]面一)[行排][里中]?"
)
COUNTED_FROM = re.compile(
    r"\bfrom the (left|right|top|bottom|end)\b|从?([左右上下])(?:往[左右上下])?[数起]", re.IGNORECASE
)

_JUST = r"(?:(?:just|right|directly|immediately) )?"
# In English the target comes first: "the switch next to Wi-Fi".
ENGLISH_SIDES: dict[Side, re.Pattern[str]] = {
    "between": re.compile(r"\s(?:in )?between\s"),
    "left": re.compile(rf"\s{_JUST}(?:(?:to|on|at) the )?left(?: side)? of\s"),
    "right": re.compile(rf"\s{_JUST}(?:(?:to|on|at) the )?right(?: side| end)? of\s"),
    "before": re.compile(rf"\s{_JUST}(?:listed )?before\s(?!\w+ing)"),
    "after": re.compile(rf"\s{_JUST}(?:listed )?after\s(?!\w+ing)"),
    "above": re.compile(rf"\s{_JUST}(?:above|on top of)\s"),
    "below": re.compile(rf"\s{_JUST}(?:below|under|underneath|beneath)\s"),
    "beside": re.compile(
        rf"\s{_JUST}(?:next to|beside|near|alongside|(?:in|on) the (?:same )?row (?:of|as|for|with))\s"
    ),
    "within": re.compile(r"\s(?:inside(?: of)?|within|in|on|of|for|from)\s"),
}
# In Chinese it comes last: "Wi-Fi 旁边的开关".
CHINESE_SIDES: dict[Side, re.Pattern[str]] = {
    "between": re.compile("(?:之间|中间)的"),
    "left": re.compile("(?<![最左右])左[边侧面方]的?"),
    "right": re.compile("(?<![最左右])最?右[边侧面方]的?"),
    "before": re.compile("(?<!最)前面的?"),
    "after": re.compile("(?<!最)后面的?"),
    "above": re.compile("(?<![最左右])正?上[面方边]的?"),
    "below": re.compile("(?<![最左右])正?(?:下[面方边]的?|底下的?|下的)"),
    "beside": re.compile("旁边?的?|边上的?|附近的|(?:那|这|所在的?)一?[行栏排]的?|对应的"),
    "within": re.compile(
        "(?:里面?|中|内|(?<![晚早网线])上)的|(?:里面?|中|内|卡片|横幅)(?=[左右第最])"
        "|(?<=[\ue000-\ue0ff])(?:卡片|一栏|区域)?的"
    ),
}

DIALOG = re.compile(either("dialog|pop-? ?up|modal|alert|sheet", "弹窗|对话框|弹框"), re.IGNORECASE)
# Words for a container, as in "in the list". It says where to look, and is not a target.
CONTAINER = re.compile(
    either(
        r"dialog|pop-? ?up|modal|sheet|list|(?:side )?(?:drawer|menu)|sidebar|screen|page|window|form|grid"
        r"|gallery|carousel|results|row|card|section|panel|area|group|tile|entry|item|app|phone",
        "弹窗|对话框|弹框|列表|菜单|屏幕|页面|界面|侧边栏|卡片|区域|板块|栏目|那?一[行栏]",
    )
    + r"(?:'s)?\s*$",
    re.IGNORECASE,
)
LEADING_CONTAINER = re.compile("^(?:屏幕|页面|界面|列表|菜单)(?:[里中的 ]+|$)")
COMMAND = re.compile(
    r"^(?:please )?(?:tap|click|press|hit|touch|(?:select|choose|pick)(?! an?(?:other)? | my ))(?: on)? (?=\S)"
    r"|^请?(?:点击|单击|点一下|点开|选择|选中|按下)(?=.)",
    re.IGNORECASE,
)
OPENING = re.compile(
    r"^(?:open|go to|switch to) (?=(?:the )?[A-Z\ue000-\ue0ff])|^(?:打开|进入|切换?到)(?=[\ue000-\ue0ff])"
)
VALUE = re.compile(either("price|amount|time|date|number|count|percentage", "价格|金额|时间|日期|版本号|数字") + "$")
ONE_OF = re.compile(r" (?:one )?of the (?:two|three|four|five) | one of the ")
NOT_WANTED = re.compile(
    r",? (?:instead of|rather than|not the) .*$| ?[(（](?:not |without |不).*?[)）]"
    r"|^不[用要][^，,]+[，,]|[，,]?而不是.*$"
)
TYPING = re.compile(
    r"(?:(?:the place |somewhere )?(?:where (?:to|i) |to )?)(?:type|enter|fill in|input) |(?:输入|填写)."
)
CALLED = re.compile(r"\s(?:labell?ed|called|named|titled|saying|that says|that reads|with the text)\s")
ARTICLE = re.compile(r"^(?:the|an?|that|this)\s+|^[那这]个", re.IGNORECASE)
DETERMINER = re.compile(r"\b(?:the|an?|my|this|that|these|i)\b", re.IGNORECASE)
QUOTED = re.compile(
    r'"([^"]+)"|“([^”]+)”|「([^」]+)」|《([^》]+)》|【([^】]+)】'
    r"|(?<![a-zA-Z])['‘](.+?)['’](?![a-zA-Z])"
)
