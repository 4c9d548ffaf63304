"""Parse one clause, in English or Chinese, into an instruction. The first rule that fits wins."""

from __future__ import annotations

import re
from collections.abc import Callable

from agent.language import instructions as say
from agent.language.dates import read_date
from agent.language.instructions import Instruction
from devices.actions import Back, Direction, Enter, Home, Wait, parse_action
from devices.scrolling import OPPOSITE

QUOTED = r"""(?:"[^"]*"|“[^”]*”|「[^」]*」|《[^》]*》|(?<![A-Za-z])'.*?'(?![A-Za-z])|‘[^’]*’)"""
RAW = r"(?i:(?:CLICK|LONG_PRESS|SWIPE) ?\[)|(?:INPUT |OPEN \w+\.\w|(?:BACK|HOME|ENTER|DONE|WAIT(?: for \d+ms)?)$)"
_TEXT = rf"(?:{QUOTED}|.+?)"
TAP = r"(?:tap|click|press|hit|touch|select|choose|pick|push)(?: on)?"
_TAP = rf"(?:(?:find|scroll to) and )?{TAP}"
_SELECT = r"(?:select|choose|pick)"
_TAP_ZH = r"(?:点击|点一下|点按|点开|点选|单击|轻触|按一下|按下|选择|选中|点|按|选)(?:一下)?"
TYPE = r"(?:type|enter|input|write|put)"
_LIST = r"(?:(?:drop-?down|drop down|select|combo|scroll)(?: (?:list|menu|box))?|list|menu|picker|options)"
_STEPPED = r".*(?:slider|spinner|stepper)"
_NUMBER = r"[^\w\s]?-?\d[\d.,]* ?\S*"
_WAY = r"(?:to the )?(up|down|left|right)(?:wards?)?"
_PAGE = r"the (?:page|screen|list)"
_MESSAGE = r"(?:the |an? )?(?:\w+ )??(?:page|screen|text|message|toast|dialog|alert|title|heading|error)"
_PLAIN_TEXT = re.compile(r"text|words?|value|string|phrase|number", re.IGNORECASE)
# What sort of value follows. With one of these words, as in `a name that starts with "A"`, it is only a part of one.
_SORT = r"(?:(?!\b(?:that|which|with|containing|like|after|before|than)\b)[\w -])+?"
_INTRODUCED = re.compile(
    rf"(?:the|an?|my|your) {_SORT}:? ({QUOTED})"
    r"|(?:the|an?) (?:text|words?|value|string|phrase|number|amount|digits?|term)(?: of(?= \d))?:? "
    r"(?![a-z]+ |(?:below|above|shown|displayed|given|here|there|again)$)(.+)"
    rf"|(?:数字|数值|文字|文本|关键[词字])[:：]? ?({QUOTED}|[\d.]+)"
)
_LABELLED = re.compile(
    r"(?:the|an?) (?:(?P<role>button|link|tab|item|option|check ?box)|[a-z]+(?: or [a-z]+)?)"
    r"(?P<place> in the (?:dialog|pop-?up)(?: box)?)? "
    r"(?:labell?ed|marked|titled|called|named|(?:that|which) (?:says|reads)|with the (?:text|label|name|title)) "
    rf"(?P<label>{QUOTED})"
)
_ANY_FIELDS = re.compile(r"the (?:text |input )?(?:fields|boxes|inputs|form)", re.IGNORECASE)
_SHOWN = (
    r"(?:is |are |to be )?(?:shown|visible|displayed|there|present|on (?:the )?screen|appears?|shows? up|to appear)"
)
_GONE = (
    r"(?:is |are |to be )?(?:gone|hidden|not (?:shown|visible|displayed|there|present)|disappears?|to disappear"
    r"|(?:does not|doesn't|should not) (?:appear|show(?: up)?|exist))"
)
_VERIFY = r"(?:(?:expect|verify|assert|ensure|make sure|wait for|wait until)(?: that)?|(?:check|confirm) that)"
_WAYS: dict[str, Direction] = {"上": "up", "下": "down", "左": "left", "右": "right"}
_WAYS |= {way: way for way in OPPOSITE}
_ON = {
    "on": True,
    "off": False,
    "enabled": True,
    "disabled": False,
    "checked": True,
    "unchecked": False,
    "ticked": True,
    "unticked": False,
    "开": True,
    "开启": True,
    "关": False,
    "关闭": False,
}

Rule = Callable[[list[str]], Instruction]  # given the whole clause and the groups, empty where they did not match


def unquote(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def value_in(words: str) -> str:
    """Return a value without the words that only say what sort it is, as in `the number "16"`. Quotes are kept."""
    found = _INTRODUCED.fullmatch(words)
    return next(filter(None, found.groups())) if found else words


def _typed(words: str, field: str | None = None) -> Instruction:
    return say.Type(unquote(value_in(words)), field)


def _valued(target: str | None, value: str) -> Instruction:
    if target and re.fullmatch(r"it|that|this|它|其", target, re.IGNORECASE):
        target = None
    value = value_in(value)
    if day := read_date(unquote(value)):
        return say.PickDate(day, target)
    if target and value.lower() in _ON:
        return say.Switch(target, _ON[value.lower()])
    return say.Choose(target, value)


def _tap(target: str, selects: bool = False, finds: bool = False) -> Instruction:
    if labelled := _LABELLED.fullmatch(target):
        label, role, place = labelled["label"], labelled["role"], labelled["place"] or ""
        target = f"the {label} {role}{place}" if role else label + place
    dated = re.fullmatch(r"(?:the date |日期)?(.*\d{4}.*)", target)
    if dated and (day := read_date(dated[1])):
        return say.PickDate(day)
    return say.Tap(target, selects=selects, hidden_in="" if finds else None)


def _type_named(name: str, text: str, field: str) -> Instruction:
    """Read `enter the city "Paris"`, where the name of the value stands for its field unless another is given."""
    if field and not _ANY_FIELDS.fullmatch(field):
        return say.Type(unquote(text), field)
    return say.Type(unquote(text), None if _PLAIN_TEXT.fullmatch(name) else name)


def _way(word: str) -> Direction:
    return _WAYS[word.lower()]


def _pause(amount: str, unit: str) -> Instruction:
    scale = 1 if unit.lower() in ("ms", "毫秒") else 60_000 if unit.lower().startswith(("m", "分")) else 1000
    return say.Do(Wait(round(float(amount) * scale)))


_RULES: dict[str, Rule] = {
    r"(?:do not|don[’']?t|never|without) .+|(?:不要|别|请勿).+|(?:select|tick) nothing": lambda m: say.Avoid(m[0]),
    r"点击(.+框)输入(.+)": lambda m: _typed(m[2], m[1]),
    r"(?:点击|单击|轻触)(?:一下)? ?(.+)": lambda m: _tap(m[1]),
    # Keys
    r"(?:go|navigate|press|hit) back|press the back (?:key|button)|back|(?:按下?)?(?:返回|后退)(?:键|上一[页级步])?": (
        lambda m: say.Do(Back(), must_change=True)
    ),
    r"go home|press (?:the )?home(?: key| button)?|(?:go|return)(?: back)? to the (?:home screen|launcher)"
    r"|(?:回到|返回)(?:桌面|主屏幕?)|按下?(?:home|主页)键": lambda m: say.Do(Home()),
    r"(?:press|hit) (?:the )?(?:enter|return)(?: key)?|(?:按下?)?回车键?": lambda m: say.Do(Enter(), must_change=True),
    # Waiting and checking
    r"(?:wait|pause|sleep)(?: for)? (\d{1,30}(?:\.\d+)?) ?(ms|s|secs?|seconds?|mins?|minutes?)": lambda m: _pause(
        m[1], m[2]
    ),
    r"等待? ?(\d{1,30}(?:\.\d+)?) ?(毫秒|秒钟?|分钟)": lambda m: _pause(m[1], m[2]),
    r"wait(?: a (?:moment|bit|second)| for (?:it|.+) to load)?|等待(?:加载)?|等一下|稍等": lambda m: say.Do(Wait()),
    rf"(?:{_VERIFY}|check(?! whether | if )) (.+) (?:is|are|to be) (not )?(?:turned |switched )?"
    r"(on|off|enabled|disabled|(?:un)?checked|(?:un)?ticked)": (
        lambda m: say.ExpectSwitch(m[1], _ON[m[3].lower()] != bool(m[2]))
    ),
    r"(?:确认|验证|检查|确保)(.+?)已经?(开启|打开|关闭)": lambda m: say.ExpectSwitch(m[1], m[2] != "关闭"),
    rf"(?:{_VERIFY}|check) (.+?) {_GONE}": lambda m: say.Expect(m[1], present=False),
    r"expect (?-i:not) (.+)": lambda m: say.Expect(m[1], present=False),
    rf"(?:{_VERIFY}|check)(?: to see)? {_MESSAGE} "
    rf"(?:(?:says|saying|shows|reads|contains) (.+)|({QUOTED})(?: {_SHOWN})?)": lambda m: say.Expect(m[1] or m[2]),
    rf"(?:{_VERIFY}|check) (.+?) {_SHOWN}": lambda m: say.Expect(m[1]),
    rf"(?:{_VERIFY}|(?:you should )?see)(?: to see| you see| it (?:says|shows))? (.+)": lambda m: say.Expect(m[1]),
    r"(?:确认|验证|检查|确保)(?:没有|不显示|看不到)(.+)": lambda m: say.Expect(m[1], present=False),
    r"(?:等待|等到|确认|验证|检查|确保)(.+)消失": lambda m: say.Expect(m[1], present=False),
    r"(?:确认|验证|检查|确保|应该?)(?:页面|屏幕上?)?(?:看到|显示|出现)了?(.+)": lambda m: say.Expect(m[1]),
    r"(?:等待|等到|验证(?!码))(.+?)(?:出现)?": lambda m: say.Expect(m[1]),
    # Scrolling: a scroll is named after where the view goes, a swipe after the finger
    rf"scroll(?: (?:down|up))? to the (bottom|end|top)(?: of (?:{_PAGE}|(.+)))?"
    r"|(?:滚动|滑动?|拉)到(?:页面)?最?(底|顶)[部端]?": (
        lambda m: say.Scroll("down" if (m[1] or m[3]).lower() in ("top", "顶") else "up", True, m[2] or None)
    ),
    r"scroll(?: (?:down|up))? (?:to(?! and )(?: find)?|until(?: you (?:see|find))?) (.+?)(?: is visible| appears)?": (
        lambda m: say.ScrollTo(m[1])
    ),
    r"(?:[向往][上下])?(?:滚动|滑动?|翻)(?:到|至|找到)(.+)": lambda m: say.ScrollTo(m[1]),
    rf"scroll (?:{_PAGE} )?{_WAY}(?: (?:[io]n )?{_PAGE}| a (?:bit|little)| in (.+))?"
    r"|[向往]?([上下左右])(?:滚动|翻页?)(?:一下)?": (
        lambda m: say.Scroll(OPPOSITE[_way(m[1] or m[3])], within=m[2] or None)
    ),
    rf"swipe (?:{_PAGE} )?{_WAY}(?: on {_PAGE})?|[向往]?([上下左右])滑动?(?:一下|屏幕|页面)?": (
        lambda m: say.Scroll(_way(m[1] or m[2]))
    ),
    rf"swipe {_WAY} on (.+)|[向往]?([左右])滑动?(.+)": lambda m: say.SwipeOn(m[2] or m[4], _way(m[1] or m[3])),
    rf"swipe (.+?) {_WAY}|[把将在](.+?)上?[向往]?([左右])滑动?": lambda m: say.SwipeOn(
        m[1] or m[3], _way(m[2] or m[4])
    ),
    # Switches
    r"(?:turn|switch|toggle) (on|off) (.+)": lambda m: say.Switch(m[2], _ON[m[1].lower()]),
    r"(?:turn|switch|toggle) (?!to )(.+?)(?: back)? (on|off)": lambda m: say.Switch(m[1], _ON[m[2].lower()]),
    r"(?:check|tick|cross) off (.+)|mark (?!all )(.+?)(?<! not) (?:as )?(?:done|completed?)"
    r"|[把将](.+?)(?:标记?[为成]已?完成|勾上|勾掉|打勾)": lambda m: say.Switch(m[1] or m[2] or m[3], True),
    r"mark (?!all )(.+?) (?:as )?(?:not (?:done|completed?)|undone|incomplete)|[把将](.+?)标记?[为成]未完成": (
        lambda m: say.Switch(m[1] or m[2], False)
    ),
    r"(?:tick |勾选)(.+)": lambda m: say.Switch(m[1], True, ticks=True),
    r"(?:untick |uncheck |取消勾选)(.+)": lambda m: say.Switch(m[1], False, ticks=True),
    r"(?:enable|activate|check(?! out| in\b| .+ (?:is|are|says|shows) )) (.+)|(?:开启|启用)(.+)": lambda m: say.Switch(
        m[1] or m[2], True, may_mean_see=m[0].lower().startswith("check")
    ),
    r"(?:disable|deactivate|(?:un|de)select(?! all$)) (.+)|(?:禁用|停用|取消选中)(.+)": (
        lambda m: say.Switch(m[1] or m[2], False)
    ),
    r"[把将](.+?)给?(打开|开启|开起来|关闭|关掉|关上|关了)(?:一下)?": lambda m: say.Switch(m[1], "开" in m[2]),
    r"(?:关闭|关掉)(.+)": lambda m: say.Switch(m[1], False, otherwise=m[0]),
    # A step with its tool
    rf"use (the .+?) to {TYPE}(?: in)? (.+)": lambda m: _typed(m[2], m[1]),
    r"use the search\b.*? to (?:search(?: for)?|find|look (?:for|up)) (.+)": lambda m: say.Search(unquote(m[1])),
    rf"use (the {_STEPPED}) to {_SELECT} (.+)": lambda m: _valued(m[1], m[2]),
    rf"use the (?:(.+?) )??{_LIST} to {_SELECT} (.+)": lambda m: say.Select(m[2], m[1] or None),
    # Typing
    r"(?:put|place) the cursor in(?:to)? (.+)": lambda m: say.Tap(m[1]),
    r"(?:search(?! through )(?: for)?|look up) (.+)|(?:搜索(?![框栏])|搜一下|搜(?!索))(?:一下)? ?(.+)": (
        lambda m: say.Search(unquote(value_in(m[1] or m[2])))
    ),
    rf"{TYPE} ({QUOTED}) in (?:all )?(upper|lower)[ -]?case(?: letters)?(?: (?:into|in) (.+))?": lambda m: _typed(
        m[1].upper() if m[2].lower() == "upper" else m[1].lower(), m[3] or None
    ),
    rf"{TYPE} (?:the|my|your) ({_SORT}) ({QUOTED})(?: (?:into|in) (.+))?": lambda m: _type_named(*m[1:]),
    rf"{TYPE} ({QUOTED}|.+) (?:into|in) (.+)": lambda m: _typed(m[1], m[2]),
    rf"{TYPE} ({_TEXT}) as (.+)": lambda m: _typed(m[1], m[2]),
    rf"{TYPE} (?:the |my )?(password|passcode|pin|e-?mail|username|name) (.+)": lambda m: say.Type(unquote(m[2]), m[1]),
    rf"in (.+?),? {TYPE} (.+)": lambda m: _typed(m[2], m[1]),
    r"(?:fill(?: in| out)?|replace) (.+?) with (.+)": lambda m: _typed(m[2], m[1]),
    r"(?:type(?: in)?|enter|input|write) (.+)": lambda m: _typed(m[1]),
    r"paste(?: it| that| this)? (?:into|in) (.+)": lambda m: say.Type("it", m[1]),
    r"clear (.+ (?:field|box))|清空(.+框)": lambda m: say.Type("", m[1] or m[2]),
    r"(?!点|选|按|打开|进入|输入)[在向往]?(.+?)[里中内]?面?(?:输入(?![框法])|填写|填入)[:：]? ?(.+)": lambda m: _typed(
        m[2], m[1]
    ),
    r"(?!点|选|按|打开|进入)([^是为填]{2,6})填(.+)": lambda m: _typed(m[2], m[1]),
    r"输入(密码|验证码|邮箱|用户名|账号|手机号码?|姓名)[:： ]?(.+)": lambda m: _typed(m[2], m[1]),
    r"(?:输入(?!框)|填写|填入)[:：]? ?(.+)": lambda m: _typed(m[1]),
    # Values
    rf"(?:set|change|switch(?! back| over)) ({_TEXT}) to (.+)": lambda m: _valued(m[1], m[2]),
    rf"(?:drag|slide|move|adjust|increase|decrease|raise|lower|turn(?: up| down)?) ({_TEXT})(?: up| down)? to "
    rf"({_NUMBER})"
    rf"|[把将](.+?)(?:拖动?|滑动?|调整?|增加|减少)[到至]({_NUMBER})": lambda m: say.Choose(m[1] or m[3], m[2] or m[4]),
    rf"{_SELECT} ({_NUMBER}) (?:with|using|on) ({_STEPPED})": lambda m: say.Choose(m[2], m[1]),
    rf"{_SELECT} ({_TEXT}) (?:from|in|using) the (?:(.+?) )??{_LIST}(?: below)?": (
        lambda m: say.Select(m[1], m[2] or None)
    ),
    r"[在从](.*?)(?:下拉框|下拉列表|下拉菜单|列表|选择器)[中里]?选择(.+)": lambda m: say.Select(m[2], m[1] or None),
    rf"drag ({_TEXT}) (?:to|onto|into) (.+)|[把将](.+?)拖动?[到至](.+)": lambda m: say.Drag(m[1] or m[3], m[2] or m[4]),
    rf"{_TAP} (.+\d{{4}}) as (.+)": lambda m: _valued(m[2], m[1]),
    r"[把将]?(.+?)(?:设置为|设置成|设为|设成|修改为|更改为|改为|改成|切?换成)(.+)": lambda m: _valued(m[1], m[2]),
    r"[把将](.+?)(?:切换[为成到]|调整?[为成到]|选[为成])(.+)": lambda m: _valued(m[1], m[2]),
    rf"{_SELECT} ({_TEXT}) as (?:the|my) (.+)": lambda m: _valued(m[2], m[1]),
    r"(?:改为|改成|换成)(.+)": lambda m: _valued(None, m[1]),
    # Taps
    r"(?:long[- ](?:press|tap|click)|(?:press|tap|touch) and hold|hold(?: down)?)(?: on)? (.+)|长按(.+)": (
        lambda m: say.Tap(m[1] or m[2], long=True)
    ),
    rf"{_SELECT} (.+)|(?:选择|选中) ?(.+)": lambda m: _tap(m[1] or m[2], selects=True),
    r"(?:.+ by (?:tapping|clicking|pressing)(?: on)?|focus(?: on| in| into)?(?= the )) (.+)": lambda m: say.Tap(m[1]),
    rf"{_TAP} (.+)|{_TAP_ZH} ?(.+)": lambda m: _tap(m[1] or m[2], finds=m[0].lower().startswith("find ")),
    r"(?:expand|collapse) (the .+) below": lambda m: say.Tap(m[1]),
    r"(?:close|dismiss|expand|collapse|toggle) .+": lambda m: say.Tap(re.sub("(?i)^toggle ", "", m[0])),
    # Going places
    r"(?:open|start|go to|switch to) (?:the )?(.+) app(?:lication)?|launch (?:the )?(.+?)(?: app)?": (
        lambda m: say.Go(unquote(m[1] or m[2]), is_app=True)
    ),
    r"(?:打开|进入)(.+?) ?(?:应用|app|软件)|启动(.+)": lambda m: say.Go(unquote(m[1] or m[2]), is_app=True),
    r"open(?: up)? (.+)": lambda m: say.Go(m[1]),
    r"打开 ?(.+)": lambda m: say.Go(m[1], may_switch_on=True),
    r"(?:go|navigate|switch|head|move|return)(?: back)? (?:to|into) (.+)"
    r"|(?:进入|进到|切换到|切到|转到|前往|回到|去)(.+)": (
        lambda m: say.Go(m[1] or m[2], inward=True, may_switch_on=bool(re.match("(?i)switch|切", m[0])))
    ),
}


def parse(words: str) -> Instruction | None:
    if re.match(RAW, words):
        return say.Do(parse_action(words))
    masked = re.sub(QUOTED, lambda quote: f'"{"_" * (len(quote[0]) - 2)}"', words)  # no keyword is read inside quotes
    for pattern, rule in _RULES.items():
        if found := re.fullmatch(pattern, masked, re.IGNORECASE | re.DOTALL):
            return rule([words[slice(*found.span(group))] for group in range(found.re.groups + 1)])
    return None


def carried_on(words: str, previous: Instruction | None, is_an_option: bool = False) -> Instruction:
    """Parse words that have no verb. A name or an option takes the verb before it, as in "tap Cart, then Checkout"."""
    is_name = is_an_option or re.match(rf"the |{QUOTED}|[^a-z]", words)
    if is_name and isinstance(previous, say.Switch):
        return say.Switch(words, previous.on)
    if is_name and (is_an_option or words.isascii()) and isinstance(previous, say.Tap | say.Go):
        return say.Tap(words, selects=isinstance(previous, say.Tap) and previous.selects)
    return say.Named(words)
