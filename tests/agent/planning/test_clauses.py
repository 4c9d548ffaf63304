from datetime import date

import pytest

from agent.language.clauses import split_task
from agent.language.instructions import (
    Avoid,
    Choose,
    Do,
    Expect,
    Go,
    Named,
    PickDate,
    Scroll,
    ScrollTo,
    Search,
    Switch,
    Tap,
    Type,
    Within,
)
from devices.actions import Back, Click, Input, Swipe, Wait
from devices.geometry import Point

CASES = {
    "open Settings, tap Display and turn on Dark theme": [Go("Settings"), Tap("Display"), Switch("Dark theme", True)],
    "settings tab > General": [Go("settings tab", inward=True), Tap("General")],
    "Tap Terms and Conditions, then Accept.": [Tap("Terms and Conditions"), Tap("Accept")],
    'tap "Stop, then go" and go back': [Tap('"Stop, then go"'), Do(Back(), must_change=True)],
    "In Maps, search for fish and chips": [Within("Maps"), Search("fish and chips")],
    "Notes: tap New. Don't press Save": [Within("Notes"), Tap("New"), Avoid("Don't press Save")],
    "search for tea and add it to the cart": [Search("tea"), Named("add it to the cart")],
    'type "log in now" into Note and sign in': [Type("log in now", "Note"), Named("sign in")],
    "1. fill in City with Paris\n2. press and hold Send": [Type("Paris", "City"), Tap("Send", long=True)],
    "set the due date to March 5, 2027": [PickDate(date(2027, 3, 5), "the due date")],
    "tap Size and change it to Large": [Tap("Size"), Choose(None, "Large")],
    "scroll down, swipe down, scroll to About": [Scroll("up"), Scroll("down"), ScrollTo("About")],
    "wait 2 seconds and check that Saved is shown": [Do(Wait(2000)), Expect("Saved")],
    "wait for the banner to disappear": [Expect("the banner", present=False)],
    "tap\xa0Cart,\xa0then\xa0Pay": [Tap("Cart"), Tap("Pay")],
    "tap Help so that the list opens": [Tap("Help")],
    "CLICK [500,500], SWIPE [1,2] to [3,4]; INPUT a, b.": [
        Do(Click(Point(500, 500))),
        Do(Swipe(Point(1, 2), Point(3, 4))),
        Do(Input("a, b.")),
    ],
    "打开设置，点击显示，然后关闭深色主题": [
        Go("设置", may_switch_on=True),
        Tap("显示"),
        Switch("深色主题", False, otherwise="关闭深色主题"),
    ],
    "在淘宝里搜索绿茶并点击第一个结果": [Within("淘宝"), Search("绿茶"), Tap("第一个结果")],
    "在城市输入框中输入“北京，朝阳”，再把日期改为2027年3月5日": [
        Type("北京，朝阳", "城市输入框"),
        PickDate(date(2027, 3, 5), "日期"),
    ],
    "type Ann into Name and Paris into City": [Type("Ann", "Name"), Type("Paris", "City")],
    "set Name to Ann and City to Paris": [Choose("Name", "Ann"), Choose("City", "Paris")],
    "enter email a@b.c and password tea": [Type("a@b.c", "email"), Type("tea", "password")],
    "turn NFC on and Wi-Fi off": [Switch("NFC", True), Switch("Wi-Fi", False)],
    'type "Made in China" and Send': [Type("Made in China"), Named("Send")],
    "1. Open Settings 2. Tap Display And Go Back": [Go("Settings"), Tap("Display"), Do(Back(), must_change=True)],
    "open settings. go back twice.": [Go("settings"), *[Do(Back(), must_change=True)] * 2],
    "Display>Dark theme > on": [Go("Display", inward=True), Switch("Dark theme", True)],
    "expect no results, verify Error does not appear": [Expect("no results"), Expect("Error", present=False)],
    "打开淘宝搜索绿茶后点击合并选项,输入你好并发送": [
        Within("淘宝"),
        Search("绿茶"),
        Tap("合并选项"),
        Type("你好"),
        Named("发送"),
    ],
    "点击设置为默认，验证码输入1234": [Tap("设置为默认"), Type("1234", "验证码")],
    "Book a table for two": [Named("Book a table for two")],
}


@pytest.mark.parametrize("task", CASES)
def test_tasks_as_testers_type_them(task):
    assert [clause.instruction for clause in split_task(task)] == CASES[task]
