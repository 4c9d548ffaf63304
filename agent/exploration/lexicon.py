"""What holds for most apps: how people word a goal, where things are kept, and which words lead on."""

from __future__ import annotations

import re
from functools import cache

from grounding.text.words import stem


@cache
def stems(listed: str) -> frozenset[str]:
    """The stems of a list of words. The stemmer loads on first use, which a replay never needs."""
    return frozenset(map(stem, listed.split()))


# Words of a goal that no screen has to say.
IDLE = """
    show shown bring pull out over let know tell whether like try able allow keep kept been being going happen
    use used available currently exist there their they all every each full whole entire complete various possible
    choose chosen choosing pick fill change adjust manage configure customize customise modify browse read learn
    say provide contain include control determine decide specify define give given come appear enabled turned
    was were did does has had should could may might am on off than then also again actually really right exactly
    through where how set up turn make look
    own main built running installed many much still yet already else but while whose why
    显示 展示 找 找到 找出 查 查询 查找 瞧 知道 了解 告诉 帮 带 调出 弹出 出来 都 有 哪 哪些 哪个 哪里 哪儿 啥 现在
    目前 是否
    能 能够 可 填 写 改 修改 更改 调整 调 换 管理 浏览 所有 全部 完整 各种 里面 那里 这里 还是 还 再 没有 没 一共
    相关 有关
    本 该 此 用来 用于 如何 怎样 到底 具体 已经 东西 地方 入口 几 种 选项 对应 号
    """
# Words that name a place when they stand alone, but count little beside a more specific word.
VAGUE = """
    about list menu editor overview data info information detail thing stuff place area part panel window dialog popup
    form box field bar phone device way kind offer choice value level status feed section
    recent recently latest past previous earlier saved stored nearby personal default overall basic usual
    关于 列表 菜单 清单 内容 信息 详情 详细 情况 数据 窗口 对话框 弹窗 面板 框 栏 页 软件 手机 状态
    """

_ALIKE = """
    first, start, begin, from, 开始, 起始
    last, end, final, until, 结束, 截止
    day, date, 日期
    theme, mode, 主题, 模式
    all, full, whole, every, complete, 全部, 所有
    add, new, create, plus, compose, 添加, 新建, 创建
    picker, chooser, selector, 选择器
    font, text, 字体, 文字
    sound, tone, ringtone, 铃声
    colour, color, 颜色
    rotate, rotation, 旋转
    automatic, automatically, auto, 自动
    license, open source, 许可, 开源
    help, faq, manual, guide, 帮助, 常见问题
    history, recent, 历史, 最近
    message, email, mail, 邮件, 消息
    task, todo, 待办, 任务
    size, bigger, larger, smaller, 大小
    reminder, alert, warning, notification, 提醒
    saved, bookmark, favorite, 收藏
"""
ALIKE = [[word.strip() for word in line.split(",")] for line in _ALIKE.strip().splitlines()]

# A goal with a word on the left is often kept behind a label on the right.
_KEPT_UNDER = """
    version, license, author, credits, changelog, terms, privacy, legal, build, model: about, info, help, legal
    theme, dark, light, font, brightness, color, rotate, wallpaper, layout: display, appearance, interface, theme, look
    wifi, airplane, hotspot, vpn, proxy, roaming, mobile data: network, internet, connection
    bluetooth, nfc, usb, cast, pair: connected, connection, devices
    volume, ringtone, vibrate, vibration, mute, sound: sound, audio
    language, unit, format, region, currency, time zone, keyboard: general, language, system, region
    password, email, sign in, register, username, avatar, order, address: account, profile, me, sign in, sync
    backup, restore, import, export, cache, file: data, storage, backup, export, advanced
    permission, tracking, lock, fingerprint, camera, microphone: privacy, security
    reminder, alert, badge: notification
    feedback, contact us, faq, problem: help, support, about
    caption, contrast, bold, magnify, screen reader: accessibility
"""
KEPT_UNDER = [
    ([word.strip() for word in topics.split(",")], [word.strip() for word in places.split(",")])
    for topics, places in (line.split(":") for line in _KEPT_UNDER.strip().splitlines())
]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])", re.IGNORECASE)


MENUS = _words(
    r"menu|more(?: options)?|overflow|drawer|navigat(?:or|ion)|hamburger|side ?bar|options|菜单|更多|侧[边栏]|导航|抽屉"
)
HUBS = _words(
    r"settings?|preferences|general|advanced|about|account|profile|tools|fab|(?:see|view|show) all|^(?:me|all|you)$"
    r"|设置|通用|常规|高级|关于|账[号户]|个人|工具|^(?:我的?|全部)$"
)
SKIPS = _words(r"^(?:skip|not now|(?:maybe )?later|no,? thanks|got it|跳过|以后再说|稍后|暂不|我?知道了)$")
GOES_BACK = _words(
    r"^(?:navigate (?:up|back)|(?:go )?back|up|close.*|cancel|dismiss|collapse|no|exit|quit|arrow left|left arrow"
    r"|转到上一层级|向上导航|返回|关闭.*|取消|收起|退出|否)$"
)
# One tap on these changes something.
CHANGES = _words(
    r"^(?:ok(?:ay)?|yes|done|set|check|check mark|tick|add to|save(?!d)|apply|confirm|accept|(?:i )?agree|allow"
    r"|deny|grant"
    r"|decline|finish|schedule$|enable|disable|turn o(?:n|ff)|(?:de)?activate|use|switch to|(?:un|dis)?like"
    r"|(?:un)?follow"
    r"|favou?rite|bookmark|star|heart|(?:un)?pin$|(?:up|down)?vote|thumbs?|join|leave|block|(?:un)?mute|hide|archive"
    r"|mark|install|(?:dis)?connect|pair|play|pause|stop|force|record|restart|reboot|power off|undo|redo|check ?in"
    r"|claim"
    r"|redeem|increase|decrease|minus|duplicate|copy|paste|cut|unsubscribe|cancel \w+|\w+(?: \w+)? now|(?:set"
    r"|make) .*default)"
    r"(?<!set(?= ))(?<!check(?= ))(?![a-z])|^(?:好的?|是|确定|确认|完成|保存|应用|收藏|关注|赞)$"
    r"|^(?:同意|接受|允许|拒绝|开启|启用|禁用|停用|加入|添加到|设为|点赞|取消.|安装|连接|断开|播放$|暂停|停止|重启"
    r"|撤销|签到|领取|立即"
    r"|标记|屏蔽|复制|保存).*"
)
# These open a form as often as they act, so they are tapped only for a goal that speaks of them.
MAY_CHANGE = _words(
    r"^(?:add|plus|new|create|import|export|sync|refresh|back ?up|restore|download|update|upgrade|share|start|scan|rate"
    r"|report|check|sort|move|rename|continue|next|get started)|^(?:添加|新建|创建|导入|导出|同步|刷新|备份|恢复"
    r"|下载|更新|升级"
    r"|分享|开始|扫|举报|检查|排序|移动|重命名|继续|下一步).*"
)
CHOOSING = _words(r"^(?:select|choose|pick|sort by|order by)|^(?:languages?|themes?|语言|主题)$|^请?选择.*")
SEARCH = _words(r"search|find|query|filter|搜索|查找")
ARRANGING = _words(r"filters?|sort(?: by)?|筛选|排序")  # what these open is a list of choices
# The icons, as the icon model names them, that open something.
LEADING_ICONS = _words(
    r"menu|more options|search|settings|profile|people|add|add person|contacts|edit|home|notifications|chat|mail|inbox"
    r"|history|clock|alarm|calendar|info|help|filter|adjust|cart|shopping bag|folder|list|map|location|chart|book"
    r"|forward|expand|round photo|globe|palette|tabs|side panel"
)
CREATES = _words(r"add|new|create|添加|新建|创建")
