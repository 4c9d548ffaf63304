from grounding.served.elements import list_elements


def test_elements_are_listed_in_order_with_their_kind_and_state_and_no_password(page, grounder):
    page.button("Save", 30, 700)
    page.text("Profile", 30, 100)
    page.icon("plus", 480, 200, description="New")
    page.row("Dark theme", 300, switch=True)
    page.field(500, "hunter2", password=True, hint="Password")
    assert list_elements(grounder.screen_model(page.screen())) == [
        'text "Profile"',
        'icon "New"',
        'button "Dark theme"',
        'toggle "Dark theme" (off)',
        'field "Password" "password"',
        'button "Save"',
    ]
